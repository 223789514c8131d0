#include <cmath>

#include "generators/block_shapes.hpp"
#include "generators/data.hpp"
#include "generators/same_shape.hpp"
#include "generators/shapes.hpp"

namespace isadiff {
namespace {

void draw_eltwise_function(Case& c, std::string_view types, Draw& draw) {
  c.add_main_operands(types);
  PostOp function = draw_eltwise(draw);
  // Libraries have integer kernels for the piecewise linear functions only.
  const bool linear = is_integer(c.tensor("src").dtype) && draw.percent(80);
  while (linear && function.function > Function::linear) function = draw_eltwise(draw);
  c.set_choice("function", name_of(function.function));
  c.set("alpha", function.alpha);
  c.set("beta", function.beta);
}

void draw_eltwise_problem(Case& c, std::string_view types, Budget budget, Draw& draw) {
  draw_dims(c, budget, draw);
  draw_eltwise_function(c, types, draw);
}

void draw_eltwise_block_problem(Case& c, std::string_view types, const BlockRequest& request,
                                Draw& draw) {
  set_block_dims(c, request, draw);
  draw_eltwise_function(c, types, draw);
}

Fill draw_extreme_floats(const Case& c, Draw& draw) {
  const DTypeInfo& type = info(c.tensor("src").dtype);
  if (draw.percent(50))
    return {FillKind::binades, type.lowest, type.highest, type.smallest_normal, draw.seed()};
  // Around the kinks, and where e^x or e^2x leaves the range or the precision of f32.
  const double sign = draw.pick({-1, 1});
  const double edge = draw.pick(
      {c.real("alpha"), c.real("beta"), 1.0, sign * 9, sign * 17, sign * 44, sign * 88, -104.0});
  const double width = draw.pick({0x1p-12, 1.0, 1.0});
  if (std::abs(edge) > type.highest / 2) return constant_fill(0);
  return {FillKind::uniform, edge - width,
          edge + width,      1,
          draw.seed(),       {round_to(c.tensor("src").dtype, edge)}};
}

void fill_eltwise(Case& c, DataStyle style, Draw& draw) {
  Tensor& src = c.tensor("src");
  const bool floats = !is_integer(src.dtype);
  Fill values = floats && (style == DataStyle::extreme || draw.percent(25))
                    ? draw_extreme_floats(c, draw)
                    : draw_fill(src.dtype, style, draw.pick({0x1p-6, 1.0, 4.0, 4.0, 16.0}), draw);
  const std::string_view function = c.choice("function");
  if ((function == "sqrt" || function == "log") && values.high > 0 && values.low < 0 &&
      draw.percent(90)) {
    values.low = values.kind == FillKind::binades ? values.step : 0;
  }
  if (floats && draw.percent(25)) values.specials.insert(values.specials.end(), {0.0, -0.0, 1.0});
  src.data = values;
}

}  // namespace

OpGenerator eltwise_generator() {
  return {draw_eltwise_problem, fill_eltwise, draw_eltwise_block_problem, nullptr, same_layouts()};
}

}  // namespace isadiff
