#include <algorithm>
#include <cmath>

#include "generators/block_shapes.hpp"
#include "generators/data.hpp"
#include "generators/same_shape.hpp"
#include "generators/sparse.hpp"

namespace isadiff {
namespace {

void draw_layernorm_options(Case& c, std::string_view types, int rms_percent, Draw& draw) {
  c.set("epsilon", draw.pick({1e-5, 1e-5, 1e-6, 1e-12, 0x1p-4, 1.0}));
  if (draw.percent(rms_percent)) c.set_choice("algorithm", "rms");
  c.add_main_operands(types);
  draw_scaled_operands(c, draw);
  for (const char* name : {"scale", "shift"}) {
    if (!c.find(name) && draw.percent(40)) c.add_operand(name, DType::f32);
  }
}

void draw_layernorm_problem(Case& c, std::string_view types, Budget budget, Draw& draw) {
  draw_dims(c, budget, draw);
  draw_layernorm_options(c, types, 30, draw);
}

void draw_layernorm_block_problem(Case& c, std::string_view types, const BlockRequest& request,
                                  Draw& draw) {
  set_block_dims(c, request, draw);
  draw_layernorm_options(c, types, request.uses_random_choices() ? 50 : 0, draw);
}

// A spread of about 1 around a mean whose square leaves few bits for the variance.
Fill draw_large_mean(DType dtype, Draw& draw) {
  if (is_integer(dtype))
    return {FillKind::steps, info(dtype).highest - 2, info(dtype).highest, 1, draw.seed()};
  const int most_bits = dtype == DType::f32 ? 14 : info(dtype).precision - 2;
  const double sign = draw.pick({-1, 1});
  const double mean = std::ldexp(sign, draw.between(most_bits / 2, most_bits));
  return {FillKind::uniform, mean - 2, mean + 2, 1, draw.seed()};
}

void fill_layernorm(Case& c, DataStyle style, Draw& draw) {
  Tensor& src = c.tensor("src");
  if (draw.percent(style == DataStyle::extreme ? 50 : 10)) {
    src.data = draw_large_mean(src.dtype, draw);
  } else if (draw.percent(4)) {
    src.data = constant_fill(draw.pick({0, 1, 100}));
  } else {
    // In the smallest data, epsilon outweighs the variance.
    src.data = draw_fill(src.dtype, style, draw.pick({0x1p-9, 1.0, 1.0, 64.0}), draw);
  }
  fill_dst_scales(c, 4, style, draw);
}

// Rows are zero but for pairs of neighbours that cancel wholly or by half, so the mean is small
// too. Running updates round at every element after the first non-zero one, so only a pair near the
// end of its row has a tight bound. Pairs elsewhere show elements that a sum omits.
void sparsify_layernorm(Case& c, Draw& draw) {
  constexpr int64_t tail_length = 16;
  Tensor& src = c.tensor("src");
  // The variance must outweigh epsilon.
  const double magnitude = is_integer(src.dtype) ? 127 : 1024;
  int64_t row_index = 0;
  transform_lines(src, src.dims.size() - 1, src.dims.size(), [&](std::span<double> row) {
    const int64_t length = std::ssize(row);
    const int64_t index =
        row_index % 3 == 2 ? draw_term_index(length, draw)
                           : draw.between(std::max<int64_t>(length - tail_length, 0), length - 1);
    const double value = magnitude * draw_full_precision_value(draw);
    std::ranges::fill(row, 0);
    row[index] = info(src.dtype).lowest < 0 ? value : std::abs(value);
    if (index > 0) row[index - 1] = row_index % 3 == 1 ? -row[index] : -row[index] / 2;
    ++row_index;
  });
}

}  // namespace

OpGenerator layernorm_generator() {
  return {draw_layernorm_problem,
          fill_layernorm,
          draw_layernorm_block_problem,
          sparsify_layernorm,
          {"src=bax dst=bax", "src=axb dst=axb", "src=aBx16b dst=aBx16b", "dst=any"}};
}

}  // namespace isadiff
