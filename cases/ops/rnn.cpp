#include "cases/ops/rnn.hpp"

#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

void check_params(const Case& c, const RnnShape& shape) {
  if (shape.layers > 1 && shape.channels != shape.hidden) {
    refuse("params.channels: must equal hidden when there are several layers");
  }
  if (c.choice("cell") != "vanilla" && c.choice("activation") != "tanh") {
    refuse("params.activation: only the vanilla cell has one");
  }
  if (c.real("data_scale") <= 0) refuse("params.data_scale: must be positive");
  if (!is_integer(c.tensor("src").dtype) &&
      (c.real("data_scale") != 1 || c.real("data_shift") != 0)) {
    refuse("params: data_scale and data_shift are for u8 data");
  }
}

std::vector<OperandSpec> rnn_operands(const Case& c) {
  const RnnShape shape(c);
  check_params(c, shape);
  const DType data = c.tensor("src").dtype;
  const Dims stacks{shape.layers, shape.directions};
  const int64_t width = c.choice("direction") == "concat" ? 2 * shape.hidden : shape.hidden;
  const OperandSpec weights{.name = "weights",
                            .dims = concat(stacks, {shape.channels, shape.gates, shape.hidden})};
  std::vector<OperandSpec> specs{
      {.name = "src", .dims = {shape.steps, shape.mb, shape.channels}},
      weights,
      {.name = "weights_state",
       .dims = concat(stacks, {shape.hidden, shape.gates, shape.hidden}),
       .dtypes = {c.tensor("weights").dtype}},
      {.name = "dst", .role = Role::output, .dims = {shape.steps, shape.mb, width}},
      {.name = "bias",
       .role = Role::side,
       .dims = concat(stacks, {shape.bias_gates, shape.hidden}),
       .optional = true,
       .dtypes = {DType::f32}}};
  const auto add_state = [&](const char* name, DType dtype) {
    specs.push_back({.name = name,
                     .role = is_output(name) ? Role::output : Role::input,
                     .dims = concat(stacks, {shape.mb, shape.hidden}),
                     .optional = true,
                     .dtypes = {dtype}});
  };
  for (const char* name : {"src_state", "dst_state"}) add_state(name, data);
  if (c.choice("cell") == "lstm") {
    for (const char* name : {"src_cell", "dst_cell"}) add_state(name, DType::f32);
  }
  constexpr uint32_t gate_and_hidden_dims = 0b11000;
  if (is_integer(data)) specs.push_back(scales_of(weights, gate_and_hidden_dims));
  return specs;
}

double work_per_output(const Case& c) {
  const RnnShape shape(c);
  const double stacks = c.choice("direction") == "sum" ? 2 : 1;
  return stacks * shape.layers * shape.gates * (shape.channels + shape.hidden);
}

}  // namespace

RnnShape::RnnShape(const Case& c)
    : layers(c.size("layers")),
      steps(c.size("steps")),
      mb(c.size("mb")),
      channels(c.size("channels")),
      hidden(c.size("hidden")) {
  const std::string_view cell = c.choice("cell");
  const std::string_view direction = c.choice("direction");
  directions = direction == "concat" || direction == "sum" ? 2 : 1;
  gates = cell == "vanilla" ? 1 : (cell == "lstm" ? 4 : 3);
  bias_gates = cell == "lbr_gru" ? 4 : gates;
}

const Op& rnn_op() {
  static const Op op{
      .name = "rnn",
      .params = {{.name = "cell",
                  .kind = ParamKind::choice,
                  .simplest = 0,
                  .choices = {"vanilla", "lstm", "gru", "lbr_gru"}},
                 {.name = "activation",
                  .kind = ParamKind::choice,
                  .optional = true,
                  .simplest = 0,
                  .choices = {"tanh", "relu", "logistic"}},
                 {.name = "direction",
                  .kind = ParamKind::choice,
                  .optional = true,
                  .simplest = 0,
                  .choices = {"forward", "backward", "concat", "sum"}},
                 {.name = "layers", .optional = true, .minimum = 1},
                 {.name = "steps", .minimum = 1},
                 {.name = "mb", .minimum = 1},
                 {.name = "channels", .minimum = 1},
                 {.name = "hidden", .minimum = 1},
                 {.name = "data_scale", .kind = ParamKind::real, .optional = true},
                 {.name = "data_shift", .kind = ParamKind::real, .optional = true, .simplest = 0}},
      .types = {"f32", "u8s8u8", "u8s8f32"},
      .post_ops = false,
      .operands = rnn_operands,
      .work_per_output = work_per_output};
  return op;
}

}  // namespace isadiff
