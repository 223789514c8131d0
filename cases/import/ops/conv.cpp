#include "cases/import/attributes.hpp"
#include "cases/import/case_parts.hpp"
#include "cases/import/descriptor.hpp"
#include "cases/import/tags.hpp"
#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

Case conv_case(const Problem& problem) {
  if (!is_among(problem.setting("alg", "auto"),
                "direct auto convolution_direct convolution_auto")) {
    refuse("conv has the algorithm '{:.40}'", problem.setting("alg"));
  }
  const Descriptor sizes(problem.shape, fmt::format("g mb ic oc {}", window_keys));
  const int64_t groups = sizes.has("g") ? sizes.at("g") : 1;
  if (sizes.at("ic") % groups != 0 || sizes.at("oc") % groups != 0) {
    refuse("has groups that do not divide its channels");
  }
  Case c(conv_op());
  c.set("mb", overridden(problem, "mb", sizes.get("mb", 2)));
  c.set("groups", groups);
  c.set("ic", sizes.at("ic") / groups);
  c.set("oc", sizes.at("oc") / groups);
  sizes.set_windows(c);
  add_main_operands(problem, c);
  for (const char* name : {"src", "dst"}) set_layout(problem, name, c);
  if (sizes.has("g")) {
    Dims dims = concat({groups, c.size("oc"), c.size("ic")}, c.sizes("kernel"));
    Layout& layout = c.tensor("weights").layout = layout_of(problem.operand("weights"), dims);
    if (!merge_dims(0, dims, layout)) {
      refuse("has weights in layout {:.40}, whose groups are apart from their output channels",
             problem.operand("weights").tag);
    }
  } else {
    set_layout(problem, "weights", c);
  }
  add_bias(problem, 2, c);
  return c;
}

// Our weights have no dim for groups. With groups, oneDNN's mask 1 is one value for each group.
uint32_t conv_mask(const Problem& problem, const Case& c, std::string_view operand,
                   std::string_view text) {
  if (operand != "weights") return parse_mask(text, 1);
  const uint32_t mask = parse_mask(text, 0);
  const bool grouped = problem.shape.contains('g');
  const bool per_channel =
      text == "per_oc" || (grouped && mask == 3) || (mask == 1 && (!grouped || c.size("oc") == 1));
  if (mask != 0 && !per_channel) refuse("has weights quantized by mask {:.40}", text);
  return mask == 0 ? 0 : 1;
}

}  // namespace

std::vector<Driver> conv_drivers() {
  return {{.name = "conv",
           .op = "conv",
           .primitives = "convolution",
           .operands = "src weights dst",
           .options = "dir=fwd_b dt=f32 cfg= bia-dt= stag=any wtag=any dtag=any strides= alg= mb=",
           .build = conv_case,
           .quantization_mask = conv_mask}};
}

}  // namespace isadiff::dnnl
