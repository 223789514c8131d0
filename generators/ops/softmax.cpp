#include <algorithm>
#include <cmath>

#include "generators/block_shapes.hpp"
#include "generators/data.hpp"
#include "generators/same_shape.hpp"
#include "generators/sparse.hpp"

namespace isadiff {
namespace {

void draw_softmax_problem(Case& c, std::string_view types, Budget budget, Draw& draw) {
  draw_dims(c, budget, draw);
  const auto rank = static_cast<int64_t>(c.list_length());
  // Blocked and channels-last layouts have their fast paths along dim 1.
  const int64_t axis =
      draw.pick({rank - 1, std::min<int64_t>(1, rank - 1), draw.between(0, rank - 1)});
  c.set("axis", axis == rank - 1 ? -1 : axis);
  if (draw.percent(30)) c.set_choice("algorithm", "log_softmax");
  c.add_main_operands(types);
  draw_scaled_operands(c, draw);
}

Fill draw_logits(const Tensor& src, DataStyle style, Draw& draw) {
  const double huge = src.dtype == DType::f16 ? 0x1p14 : draw.pick({0x1p14, 0x1p40, 0x1p126});
  if (style != DataStyle::extreme)
    return draw_fill(src.dtype, style, draw.pick({1, 1, 4, 16}), draw);
  switch (draw.weighted({15, 30, 20, 15, 20})) {
    case 0:  // Flat.
      return constant_fill(draw.pick({0.0, 1.0, -100.0, 100.0, huge, -huge}));
    case 1: {  // Far from 0, where e^x alone overflows or vanishes.
      const double middle = draw.pick({-10000, -200, -90, 90, 200, 10000});
      return {FillKind::uniform, middle - 4, middle + 4, 1, draw.seed()};
    }
    case 2: {  // Peaked.
      Fill logits{FillKind::uniform, -1, 1, 1, draw.seed()};
      const double peak = draw.pick({10, 30, 100});
      logits.specials.assign(draw.between(1, 8), peak);
      return logits;
    }
    case 3:  // Results all the way down to the denormals.
      return {FillKind::uniform, -60, 60, 1, draw.seed()};
    default:
      return {FillKind::binades, -huge, huge, 0x1p-4, draw.seed()};
  }
}

void fill_softmax(Case& c, DataStyle style, Draw& draw) {
  Tensor& src = c.tensor("src");
  if (!is_integer(src.dtype)) {
    Fill logits = draw_logits(src, style, draw);
    if (draw.percent(12)) {
      // Attention masks with -inf, or with the most negative number where that is not allowed.
      const double mask = draw.pick({-HUGE_VAL, info(src.dtype).lowest});
      logits.specials.resize(draw.size(std::min<int64_t>(src.count(), 64)), mask);
    }
    src.data = logits;
  } else if (style != DataStyle::extreme) {
    // Over the whole range, all results but one would be about 0.
    const double low = draw.between(info(src.dtype).lowest, info(src.dtype).highest - 8);
    src.data = Fill{FillKind::steps, low, low + 8, 1, draw.seed()};
  }
  fill_dst_scales(c, c.choice("algorithm") == "softmax" ? draw.pick({1.0, 1.0, 0.125}) : 16, style,
                  draw);
}

void draw_softmax_block_problem(Case& c, std::string_view types, const BlockRequest& request,
                                Draw& draw) {
  const int64_t axis = set_block_dims(c, request, draw);
  c.set("axis", static_cast<size_t>(axis + 1) == c.list_length() ? -1 : axis);
  if (request.uses_random_choices() && draw.percent(50)) c.set_choice("algorithm", "log_softmax");
  c.add_main_operands(types);
  draw_scaled_operands(c, draw);
}

// A few logits of each row are near its maximum. The others are so low that their sum is
// negligible.
void sparsify_softmax(Case& c, Draw& draw) {
  Tensor& src = c.tensor("src");
  const double peak = is_integer(src.dtype) ? 100 : 0;
  src.data = Fill{FillKind::uniform, peak - 48, peak - 36, 1, draw.seed()};
  const size_t axis = (c.size("axis") + src.dims.size()) % src.dims.size();
  transform_lines(src, axis, axis + 1, [&](std::span<double> row) {
    for (int64_t count = draw.between(2, 3); count > 0; --count) {
      const int64_t index = draw_term_index(std::ssize(row), draw);
      row[index] = peak + draw_full_precision_value(draw);
    }
  });
}

}  // namespace

OpGenerator softmax_generator() {
  return {draw_softmax_problem, fill_softmax, draw_softmax_block_problem, sparsify_softmax,
          same_layouts()};
}

}  // namespace isadiff
