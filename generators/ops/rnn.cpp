#include "cases/ops/rnn.hpp"

#include <algorithm>
#include <cmath>

#include "generators/data.hpp"
#include "generators/shapes.hpp"
#include "generators/sparse.hpp"

namespace isadiff {
namespace {

void draw_sizes_of_network(Case& c, Budget budget, Draw& draw) {
  const bool long_sequence = budget.long_dim && draw.percent(20);
  c.set("layers", 1 + draw.weighted({65, 25, 10}));
  c.set("steps", long_sequence ? draw.between(9, 140) : draw.pick({1, 1, 2, 2, 3, 4, 5, 8}));
  const RnnShape shape(c);
  const int64_t work = std::max<int64_t>(
      budget.work / (shape.layers * shape.directions * shape.steps * shape.gates), 16);
  const Dims sizes = draw_sizes(3, {work, budget.long_dim && !long_sequence}, draw);
  // The weights of the state are square.
  const int64_t hidden = std::min<int64_t>(sizes[0], 2 * std::sqrt(work / sizes[1]) + 1);
  c.set("hidden", hidden);
  c.set("mb", sizes[1]);
  c.set("channels", shape.layers > 1 || draw.percent(25) ? hidden : sizes[2]);
}

void draw_rnn_cell(Case& c, std::string_view types, Draw& draw) {
  const bool quantized = types != "f32";
  // Libraries quantize LSTM and GRU above all.
  c.set("cell", quantized ? draw.weighted({5, 50, 40, 5}) : draw.weighted({25, 30, 25, 20}));
  if (c.choice("cell") == "vanilla") c.set("activation", draw.between(0, 2));
}

void draw_rnn_operands(Case& c, std::string_view types, int state_percent, Draw& draw) {
  if (types != "f32") {
    c.set("data_scale", draw.pick({32.0, 63.0, 64.0, 100.5, 127.0}));
    c.set("data_shift", draw.pick({0, 64, 64, 128, 128}));
  }
  c.add_main_operands(types);
  // Libraries take the states of an LSTM together or not at all.
  const bool starts_with_state = draw.percent(state_percent);
  const bool ends_with_state = draw.percent(65);
  for (const OperandSpec& spec : c.operand_specs()) {
    if (!spec.optional) continue;
    const bool usual =
        spec.role == Role::side || (spec.role == Role::input ? starts_with_state : ends_with_state);
    if (!draw.percent(usual ? 95 : 5)) continue;
    c.add_operand(spec.name, spec.dtypes[0], draw.pick({0U, all_dims}));
  }
}

void draw_rnn_problem(Case& c, std::string_view types, Budget budget, Draw& draw) {
  draw_rnn_cell(c, types, draw);
  c.set("direction", draw.weighted({45, 20, 20, 15}));
  draw_sizes_of_network(c, budget, draw);
  draw_rnn_operands(c, types, 65, draw);
}

void draw_rnn_block_problem(Case& c, std::string_view types, const BlockRequest& request,
                            Draw& draw) {
  for (const char* dim : {"steps", "mb", "hidden"}) c.set(dim, request.get_size(dim));
  c.set("channels", request.get_size("channels", draw.between(1, 20)));
  const double work_per_gate =
      c.real("mb") * c.real("hidden") * (c.real("channels") + c.real("hidden"));
  // The most expensive problems get the cell with one gate, unless the contract excludes it.
  if (work_per_gate < 6e7 || request.is_retry) draw_rnn_cell(c, types, draw);
  if (work_per_gate < 1e7 && c.size("steps") == 1) c.set("steps", 2);
  if (request.uses_random_choices() && work_per_gate < 1e7) c.set("direction", draw.between(0, 3));
  draw_rnn_operands(c, types, 100, draw);
}

// An error in the state grows each step by the sum of the absolute weights that it meets. While
// that sum is near 1, the bounds stay tight.
double largest_weight(const RnnShape& shape, int64_t depth) {
  const double gain = shape.steps + shape.layers > 8 ? 0.5 : 1.5;
  return std::min(1.0, 2 * gain / depth);
}

void fill_quantized(Case& c, const RnnShape& shape, DataStyle style, Draw& draw) {
  // Pairs of weights within -64..63 cannot overflow. Without scales, only -1..1 is small enough.
  Tensor* scales = c.find("weights_scales");
  const double most = !scales ? 1 : (style == DataStyle::exact ? 63 : 127);
  for (const char* name : {"weights", "weights_state"}) {
    const FillKind kind = style == DataStyle::extreme ? FillKind::extremes : FillKind::steps;
    c.tensor(name).data = Fill{kind, scales ? -most - 1 : -most, most, 1, draw.seed()};
  }
  const double scale = largest_weight(shape, shape.hidden) / most;
  if (scales) scales->data = Fill{FillKind::uniform, scale / 2, scale, 1, draw.seed()};
  for (const char* name : {"src", "src_state"}) {
    const DataStyle of_data = style == DataStyle::extreme ? style : DataStyle::realistic;
    if (Tensor* data = c.find(name)) data->data = draw_fill(DType::u8, of_data, 1, draw);
  }
}

void fill_rnn(Case& c, DataStyle style, Draw& draw) {
  const RnnShape shape(c);
  if (is_integer(c.tensor("src").dtype)) return fill_quantized(c, shape, style, draw);
  const double of_state = largest_weight(shape, shape.hidden);
  const double of_input = shape.layers > 1 ? of_state : 1 / std::sqrt(shape.channels);
  c.tensor("weights").data = Fill{FillKind::uniform, -of_input, of_input, 1, draw.seed()};
  c.tensor("weights_state").data = Fill{FillKind::uniform, -of_state, of_state, 1, draw.seed()};
  // Extreme inputs saturate the gates.
  const double size = style == DataStyle::extreme ? draw.pick({16, 256}) : 2;
  c.tensor("src").data = draw_fill(DType::f32, DataStyle::realistic, size, draw);
}

void sparsify_rnn(Case& c, Draw& draw) {
  if (is_integer(c.tensor("src").dtype)) return;
  // With up to 4 weights in a column, their absolute sum is as for dense weights.
  const double state_weight = largest_weight(RnnShape(c), 8);
  sparsify_lines(c.tensor("weights"), 2, 3, c.size("layers") > 1 ? state_weight : 0.5, draw);
  sparsify_lines(c.tensor("weights_state"), 2, 3, state_weight, draw);
}

}  // namespace

OpGenerator rnn_generator() {
  return {draw_rnn_problem,
          fill_rnn,
          draw_rnn_block_problem,
          sparsify_rnn,
          {"weights=any weights_state=any", "weights=any weights_state=any",
           "src=bac dst=bac weights=any weights_state=any", "src=bac dst=bac",
           "weights=abdec weights_state=abdec"}};
}

}  // namespace isadiff
