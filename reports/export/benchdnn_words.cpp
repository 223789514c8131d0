#include "reports/export/benchdnn_words.hpp"

#include "cases/describe.hpp"
#include "cases/import/functions.hpp"
#include "cases/input_error.hpp"
#include "cases/ops/parts.hpp"
#include "cases/text.hpp"
#include "reports/export/onednn_names.hpp"
#include "reports/export/operand_shapes.hpp"

namespace isadiff::exporting {
namespace {

std::string strides_text(const Tensor& tensor) {
  return tensor.layout.stride_padding.empty()
             ? ""
             : join(Geometry(tensor.dims, tensor.layout).strides(), "x");
}

std::string quantization(const Case& c, std::string_view suffix, bool weights_by_channel) {
  std::vector<std::string> entries;
  for (const auto& [parent, arg] : {std::pair{"src", "src"}, {"weights", "wei"}, {"dst", "dst"}}) {
    const Tensor* side = c.find(parent + std::string(suffix));
    if (!side) continue;
    const Dims groups = groups_of(*side, c.tensor(parent));
    if (mask_of(*side) == 0) {
      entries.push_back(
          fmt::format("{}:common:{}", arg,
                      number_text(side->has_data() ? numbers_of(*side)[0] : 1, side->dtype)));
    } else if (weights_by_channel && arg[0] == 'w') {
      entries.emplace_back("wei:per_oc");
    } else {
      entries.push_back(
          fmt::format("{}:{}{}", arg, mask_of(*side),
                      groups.empty() ? "" : ":" + type_text(*side) + ":" + join(groups, "x")));
    }
  }
  return join(entries, "+");
}

std::string post_ops(const Case& c) {
  std::vector<std::string> entries;
  for (const auto& [function, alpha, beta] : c.post_ops) {
    std::vector<std::string> parts{std::string(dnnl::function_word(function))};
    if (dnnl::parameter_count(function) > 0) parts.push_back(short_real(alpha));
    if (dnnl::parameter_count(function) > 1) parts.push_back(short_real(beta));
    if (is_binary(function)) {
      const Tensor& operand = c.tensor(post_operand_name(entries.size()));
      parts.insert(parts.end(), {type_text(operand), std::to_string(mask_of(operand)),
                                 tag_text(operand), strides_text(operand)});
    }
    std::erase(parts, "");
    entries.push_back(join(parts, ":"));
    // benchdnn would take the sign of an exponent for the start of the next post-op.
    std::erase(entries.back(), '+');
  }
  return join(entries, "+");
}

}  // namespace

std::string short_real(double value) { return number_text(value, DType::f32); }

std::string type_text(const Tensor& tensor) { return std::string(name_of(tensor.dtype)); }

std::string tag_text(const Tensor& tensor) { return tag_of(tensor.layout, tensor.dims.size()); }

std::string colon_list(const Operands& operands, std::string (*text)(const Tensor&)) {
  std::vector<std::string> words;
  for (const Tensor& tensor : operands) words.push_back(text(tensor));
  return join(words, ":");
}

std::string_view pass_of(const Case& c) { return is_for_training(c) ? "FWD_D" : "FWD_I"; }

std::string layouts(const Operands& operands) {
  std::string text;
  for (const Tensor& tensor : operands) {
    if (strides_text(tensor).empty())
      text += fmt::format("--{}tag={} ", tensor.name[0], tag_text(tensor));
  }
  const std::string all = colon_list(operands, strides_text);
  return all.size() < operands.size() ? text : text + "--strides=" + all + " ";
}

void require_dense(const Case& c) {
  for (const Tensor& tensor : c.tensors) {
    if (!tensor.name.starts_with("post") && !strides_text(tensor).empty())
      refuse("benchdnn takes no strides for this op");
  }
}

std::string single_tag(const Case& c) {
  require_dense(c);
  const Tensor& dst = c.tensor("dst");
  if (!dst.layout.any && dst.layout != c.tensor("src").layout)
    refuse("benchdnn takes one layout for src and dst of {}", c.op->name);
  return tag_text(c.tensor("src"));
}

std::string bias_type(const Case& c) {
  return c.find("bias") ? "--bia-dt=" + type_text(c.tensor("bias")) + " " : "";
}

std::string two_sides(const Case& c) {
  return fmt::format("--sdt={} --ddt={} {}", type_text(c.tensor("src")), type_text(c.tensor("dst")),
                     layouts({c.tensor("src"), c.tensor("dst")}));
}

std::string attributes(const Case& c, bool weights_by_channel) {
  const auto option = [](std::string_view name, const std::string& value) {
    return value.empty() ? "" : fmt::format("--attr-{}={} ", name, value);
  };
  return option("scales", quantization(c, "_scales", weights_by_channel)) +
         option("zero-points", quantization(c, "_zero_points", weights_by_channel)) +
         option("post-ops", post_ops(c));
}

std::string windows(const Case& c) {
  std::string text;
  const std::vector<Window> all = windows_of(c);
  for (size_t dim = 0; dim < all.size(); ++dim) {
    const Window& window = all[dim];
    const char letter = "dhw"[3 - all.size() + dim];
    text += fmt::format("_i{0}{1}o{0}{2}k{0}{3}s{0}{4}d{0}{5}", letter, window.input,
                        window.output(), window.kernel, window.stride, window.dilation - 1);
    const int64_t deduced =
        ((window.output() - 1) * window.stride + window.extent() - window.input) / 2;
    if (window.pad_before >= 0) {
      text += fmt::format("p{}{}", letter, window.pad_before);
    } else if (window.pad_before != deduced) {
      refuse("benchdnn takes no negative padding");
    }
  }
  return text;
}

}  // namespace isadiff::exporting
