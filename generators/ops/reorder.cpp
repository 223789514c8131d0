#include <algorithm>
#include <cmath>

#include "generators/block_shapes.hpp"
#include "generators/data.hpp"
#include "generators/same_shape.hpp"
#include "generators/shapes.hpp"

namespace isadiff {
namespace {

void draw_reorder_operands(Case& c, std::string_view types, Draw& draw) {
  c.add_main_operands(types);
  const int chance = draw.pick({0, 25, 25, 50});
  const bool grouped = draw.percent(15);
  for (OperandSpec spec : c.operand_specs()) {
    if (!grouped) spec.grouped_dims = 0;
    if (spec.optional && draw.percent(chance)) draw_operand(c, spec, draw);
  }
}

void draw_reorder_problem(Case& c, std::string_view types, Budget budget, Draw& draw) {
  draw_dims(c, budget, draw);
  draw_reorder_operands(c, types, draw);
}

void draw_reorder_block_problem(Case& c, std::string_view types, const BlockRequest& request,
                                Draw& draw) {
  set_block_dims(c, request, draw);
  draw_reorder_operands(c, types, draw);
}

// Every other value lies halfway between two of dst's.
Fill draw_ties(DType src, DType dst, Draw& draw) {
  if (is_integer(dst))
    return {FillKind::steps, dst == DType::u8 ? -4.0 : -132.0, dst == DType::u8 ? 260.0 : 132.0,
            0.5, draw.seed()};
  const double step = is_integer(src) ? 1 : 0x1p-10;
  const double low = std::ldexp(step, info(dst).precision);
  if (draw.percent(50)) return {FillKind::steps, -2 * low, -low, step, draw.seed()};
  return {FillKind::steps, low, 2 * low, step, draw.seed()};
}

// The ends of dst's range, and the values that naive ways of rounding get wrong, with the
// neighbours that they have in src's type.
std::vector<double> draw_edges(DType src, DType dst, Draw& draw) {
  const DTypeInfo& to = info(dst);
  const double overflows = to.highest + ulp_at(dst, to.highest) / 2;
  std::vector<double> edges;
  for (int count = 0; count < 12; ++count) {
    const double edge = draw.pick({to.highest, to.lowest, overflows, -overflows, 0.5, -0.5, 2.5,
                                   0x1p15, 0x1p16, 0x1p23, 0x1p24, 0x1p31, -0x1p31, 0x1p32});
    const double value = round_to(src, edge + draw.between(-2, 2) * ulp_at(src, edge) / 2);
    if (std::isfinite(value)) edges.push_back(value);
  }
  return edges;
}

void fill_reorder(Case& c, DataStyle style, Draw& draw) {
  Tensor& src = c.tensor("src");
  const DType dst = c.tensor("dst").dtype;
  const DTypeInfo& from = info(src.dtype);
  const bool can_tie = is_integer(src.dtype) ? src.dtype == DType::s32 && !is_integer(dst)
                                             : info(dst).precision < from.precision;
  const double size =
      src.dtype == DType::s32 ? draw.pick({1.0, 0x1p8, 0x1p18}) : draw.pick({1, 64, 64, 256});
  Fill values = draw_fill(src.dtype, style, size, draw);
  if (style == DataStyle::extreme && !is_integer(src.dtype) && draw.percent(30)) {
    values = {FillKind::binades, from.lowest, from.highest, from.smallest_normal, draw.seed()};
  } else if (style != DataStyle::realistic && can_tie && draw.percent(60)) {
    values = draw_ties(src.dtype, dst, draw);
  }
  if (style == DataStyle::extreme) values.specials = draw_edges(src.dtype, dst, draw);
  src.data = values;
}

}  // namespace

OpGenerator reorder_generator() {
  return {draw_reorder_problem,
          fill_reorder,
          draw_reorder_block_problem,
          nullptr,
          {"src=axb",
           "dst=axb",
           "src=axb dst=axb",
           "dst=aBx8b",
           "src=aBx8b",
           "dst=aBx16b",
           "src=aBx16b",
           "src=axb dst=aBx16b",
           "src=aBx8b dst=axb",
           "src=aBx8b dst=aBx16b",
           "src=aBx16b dst=aBx8b",
           "dst=aBx4b",
           "dst=bax",
           "src=bax",
           "dst=xba",
           "dst=ABx8b8a",
           "dst=ABx16b16a",
           "src=ABx16a16b",
           "dst=ABx4b16a4b",
           "dst=ABx2b8a4b",
           "dst=Abx16a",
           "dst=BAx16a64b4a"}};
}

}  // namespace isadiff
