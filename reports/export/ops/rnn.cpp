#include <fmt/core.h>

#include "cases/import/drivers.hpp"
#include "cases/ops/rnn.hpp"
#include "reports/export/benchdnn_words.hpp"
#include "reports/export/op_writers.hpp"

namespace isadiff::exporting {
namespace {

// benchdnn always passes all states and a bias.
std::string rnn_line(const Case& c, std::string_view) {
  require_dense(c);
  Operands operands{c.tensor("src"), c.tensor("weights"), c.tensor("dst")};
  const bool quantized = is_integer(operands[1].dtype);
  operands[1].layout.any |= quantized;
  const Tensor* scales = c.find("weights_scales");
  return fmt::format(
      "--rnn --prop={} --cfg={} --tag={} --alg={} --activation={} --direction={} "
      "{}l{}t{}mb{}sic{}slc{}",
      pass_of(c), quantized ? "u8u8u8" + type_text(operands[2]) : "f32",
      colon_list(operands, tag_text), dnnl::choice_of(c, "cell").benchdnn,
      c.choice("cell") == "vanilla" ? dnnl::choice_of(c, "activation").benchdnn : "UNDEF",
      dnnl::choice_of(c, "direction").benchdnn,
      scales && scales->count() > 1 ? "--scaling=per_oc " : "", c.size("layers"), c.size("steps"),
      c.size("mb"), c.size("hidden"), c.size("channels"));
}

// oneDNN divides weights by their scales, and takes one scale or all.
void add_rnn_quantization(OnednnCall& call, const RnnShape& shape) {
  const Tensor* scales = call.c.find("weights_scales");
  const bool varies = scales && scales->count() > 1;
  call.add(fmt::format("std::vector<float> divisors({}, 1.0f)",
                       varies ? shape.gates * shape.hidden : 1));
  if (scales) {
    call.add(
        fmt::format("for (size_t i = 0; i < divisors.size(); ++i) divisors[i] /= weights_scales[i "
                    "/ {0} % {1} * {2} + i % {2}]",
                    shape.hidden, scales->dims[3], scales->dims[4]));
  }
  call.add("primitive_attr weights_attr");
  for (const char* attr : {"attr", "weights_attr"}) {
    call.add(fmt::format("{}.set_rnn_data_qparams({}, {})", attr, call.real("data_scale"),
                         call.real("data_shift")));
    call.add(fmt::format("{}.set_rnn_weights_qparams({}, divisors)", attr,
                         varies ? "1 << 3 | 1 << 4" : "0"));
  }
}

std::string rnn_call(OnednnCall& call, std::string_view) {
  const Case& c = call.c;
  const RnnShape shape(c);
  const bool quantized = is_integer(c.tensor("weights").dtype);
  const bool lstm = c.choice("cell") == "lstm";
  Words words{"cpu", call.prop_kind()};
  if (c.choice("cell") == "vanilla") words.push_back(call.algorithm("activation"));
  words.insert(words.end(), {fmt::format("rnn_direction::{}", dnnl::choice_of(c, "direction").api),
                             call.bind("SRC_LAYER", "src"), call.bind("SRC_ITER", "src_state")});
  if (lstm) words.push_back(call.bind("SRC_ITER_C", "src_cell"));
  for (const auto& [arg, name] :
       {std::pair{"WEIGHTS_LAYER", "weights"}, {"WEIGHTS_ITER", "weights_state"}}) {
    // Only the library's own layout holds the sums that it needs of int8 weights.
    Tensor weights = c.tensor(name);
    weights.layout.any |= quantized;
    words.push_back(call.bind(arg, weights));
  }
  const Tensor zeros{.name = "bias",
                     .dims = {shape.layers, shape.directions, shape.bias_gates, shape.hidden}};
  if (!c.find("bias"))
    call.add(
        fmt::format("auto* bias = place(\"bias\", input, std::vector<float>({}))", zeros.count()));
  words.insert(words.end(), {call.bind("BIAS", c.find("bias") ? c.tensor("bias") : zeros),
                             call.bind("DST_LAYER", "dst"), call.bind("DST_ITER", "dst_state")});
  if (lstm) words.push_back(call.bind("DST_ITER_C", "dst_cell"));
  words.emplace_back("attr");
  if (quantized) add_rnn_quantization(call, shape);
  return call.finish(fmt::format("{}_forward", dnnl::choice_of(c, "cell").api), words,
                     quantized ? "weights_attr" : "");
}

}  // namespace

OpWriters rnn_writers() { return {rnn_line, rnn_call}; }

}  // namespace isadiff::exporting
