#include <algorithm>

#include "generators/block_shapes.hpp"
#include "generators/data.hpp"
#include "generators/shapes.hpp"
#include "generators/sparse.hpp"

namespace isadiff {
namespace {

void draw_pool_problem(Case& c, std::string_view types, Budget budget, Draw& draw) {
  const int64_t mb = draw.percent(1) ? 0 : draw.pick({1, 1, 1, 2, 3});
  budget.work /= std::max<int64_t>(mb, 1);
  const bool long_window = budget.long_dim && draw.percent(60);
  const int64_t room_for_channels = long_window ? 1 : draw.pick({4, 16, 64});
  budget.work /= draw_windows(c, {budget.work / room_for_channels, long_window}, draw);
  if (draw.percent(10)) {
    // Global pooling, whose windows are far larger than any other.
    c.set_list("kernel", c.sizes("input"));
    c.set_list("dilation", Dims(c.list_length(), 1));
    for (const char* name : {"pad_before", "pad_after"}) c.set_list(name, Dims(c.list_length(), 0));
  }
  c.set("algorithm", draw.weighted({40, 30, 30}));
  c.set("mb", mb);
  c.set(
      "channels",
      draw_sizes(1, {std::max<int64_t>(budget.work, 4), budget.long_dim && !long_window}, draw)[0]);
  c.add_main_operands(types);
}

void fill_pool(Case& c, DataStyle style, Draw& draw) {
  Tensor& src = c.tensor("src");
  const double size = is_integer(c.tensor("dst").dtype) ? 64 : 4;
  Fill values = draw_fill(src.dtype, style, size, draw);
  // A maximum that starts from 0, or takes in the padding, shows only on negative data.
  if (values.low < 0 && values.kind != FillKind::binades && draw.percent(30)) {
    values.high = is_integer(src.dtype) ? -1 : values.low / 8;
  }
  src.data = values;
}

void draw_pool_block_problem(Case& c, std::string_view types, const BlockRequest& request,
                             Draw& draw) {
  for (const char* dim : {"mb", "channels"}) c.set(dim, request.get_size(dim));
  set_block_windows(c, request, draw.between(2, 3), draw);
  // Odd rounds have sparse data, which is for averages.
  const bool is_average = request.is_retry ? draw.percent(50) : request.round % 2 == 1;
  c.set("algorithm",
        is_average || (request.round > 0 && draw.percent(50)) ? draw.between(1, 2) : 0);
  c.add_main_operands(types);
}

// About three non-zero values in each window.
void sparsify_pool(Case& c, Draw& draw) {
  Tensor& src = c.tensor("src");
  const int64_t tap_count = element_count(c.sizes("kernel"));
  constexpr int64_t max_dense_tap_count = 16;
  if (is_integer(src.dtype) || tap_count <= max_dense_tap_count) return;
  transform_lines(src, 2, src.dims.size(), [&](std::span<double> plane) {
    std::ranges::fill(plane, 0);
    for (int64_t count = 1 + 2 * std::ssize(plane) / tap_count; count > 0; --count) {
      const int64_t index = draw_term_index(std::ssize(plane), draw);
      plane[index] = 1024 * draw_full_precision_value(draw);
    }
  });
}

}  // namespace

OpGenerator pool_generator() {
  return {draw_pool_problem,
          fill_pool,
          draw_pool_block_problem,
          sparsify_pool,
          {"src=axb dst=axb", "src=axb dst=axb", "src=aBx8b dst=aBx8b", "src=aBx8b dst=aBx8b",
           "src=aBx16b dst=aBx16b", "dst=any"}};
}

}  // namespace isadiff
