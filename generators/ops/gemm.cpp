#include "generators/data.hpp"
#include "generators/shapes.hpp"
#include "generators/sparse.hpp"

namespace isadiff {
namespace {

// Kernels have paths for 0 and 1, which they may also take for a value that is only near.
double draw_factor(double special, Draw& draw) {
  if (draw.percent(special == 0 ? 15 : 35)) return special;
  if (draw.percent(10)) return draw.pick({0x1p-30, 1 + 0x1p-12, 1024.0});
  return draw.pick({-1.0, 2.0, 0.5, -0.25, 0.7, 1.3});
}

Dims draw_bulky_sizes(int64_t elements, Draw& draw) {
  constexpr int64_t multiply_adds_per_element = 64;
  const int64_t first = draw.bulky_size(elements / 64);
  const int64_t second = draw.bulky_size(elements / first * 3 / 2);
  const int64_t room = std::min(multiply_adds_per_element * elements / (first * second),
                                2 * elements / std::max(first, second));
  Dims sizes{first, second, draw.percent(45) ? draw.size(16) : draw.bulky_size(room)};
  std::swap(sizes[2], sizes[draw.between(0, 2)]);
  return sizes;
}

void draw_gemm_problem(Case& c, std::string_view types, Budget budget, Draw& draw) {
  Dims batch(draw.weighted({60, 18, 15, 5, 2}));
  for (int64_t& size : batch) size = draw.pick({1, 2, 2, 3, 4});
  if (!batch.empty() && draw.percent(10)) batch[0] = draw.size(40);
  budget.work /= element_count(batch);
  Dims sizes = budget.bulky ? draw_bulky_sizes(budget.work, draw) : draw_sizes(3, budget, draw);
  if (draw.percent(5)) {
    sizes.assign(3, budget.bulky ? draw.bulky_size(budget.work / 512) : draw.size(24));
  }
  if (draw.percent(4)) sizes[0] = sizes[1] = std::min(sizes[0], sizes[1]);
  // An s32 result needs more than 24 bits only after a thousand products or so.
  if (budget.long_dim && types.ends_with("s32") && draw.percent(60)) {
    sizes = {draw.size(6), draw.size(20), draw.between(1024, 4096)};
  }
  if (draw.percent(3)) sizes[draw.between(0, 2)] = 0;
  // Libraries take the quantization of weights in groups of whole vectors along k.
  const bool quantized_weights = types.starts_with("f32") && types != "f32";
  const int64_t group = quantized_weights && draw.percent(40) ? draw.pick({16, 32, 32, 64}) : 0;
  if (group > 0) sizes[2] = group * (2 + sizes[2] / group);
  c.set_list("batch", batch);
  c.set("m", sizes[0]);
  c.set("n", sizes[1]);
  c.set("k", sizes[2]);
  if (draw.percent(35)) c.set("alpha", draw_factor(0, draw));
  if (draw.percent(50)) c.set("beta", draw_factor(1, draw));

  c.add_main_operands(types);
  for (size_t dim = 0; dim < batch.size(); ++dim) {
    if (draw.percent(30)) c.tensor(draw.pick({"src", "weights"})).dims[dim] = 1;
  }
  draw_optional_operands(c, quantized_weights ? 50 : draw.pick({0, 15, 30, 50}), draw);
  for (const char* name : {"weights_scales", "weights_zero_points"}) {
    Tensor* side = c.find(name);
    if (side && group > 0 && draw.percent(75)) side->dims[batch.size()] = sizes[2] / group;
  }
}

void draw_gemm_block_problem(Case& c, std::string_view types, const BlockRequest& request,
                             Draw& draw) {
  if (request.get_size("batch") > 1) {
    c.set_list("batch", {request.get_size("batch")});
  } else if (request.uses_random_choices() && draw.percent(15)) {
    c.set_list("batch", {2});
  }
  for (const char* dim : {"m", "n", "k"}) c.set(dim, request.get_size(dim));
  if (draw.percent(35)) c.set("alpha", draw.pick({-1.0, 2.0, 0.5}));
  // A beta other than 0 and 1 shows whether it is applied once, or for each block of k.
  if (request.round % 2 == 1 || (request.uses_random_choices() && draw.percent(50)))
    c.set("beta", request.round == 1 ? -1 : draw.pick({1.0, 2.0, 0.5}));
  c.add_main_operands(types);
  draw_optional_operands(c, request.round == 1 ? 25 : 50, draw);
}

void sparsify_gemm(Case& c, Draw& draw) {
  const size_t rank = c.tensor("src").dims.size();
  if (is_integer(c.tensor("weights").dtype) || draw.percent(50)) {
    sparsify_contraction(c, "src", rank - 1, rank, draw);
  } else {
    sparsify_contraction(c, "weights", rank - 2, rank - 1, draw);
  }
}

}  // namespace

OpGenerator gemm_generator() {
  return {.problem = draw_gemm_problem,
          .fill = fill_contraction,
          .draw_block_problem = draw_gemm_block_problem,
          .sparsify = sparsify_gemm,
          .usual_layouts = {"weights=ba", "weights=any", "src=any weights=any dst=any"},
          .share = 3,
          .needs_usual_layouts = false};
}

}  // namespace isadiff
