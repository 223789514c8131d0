#include "generators/shapes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

// Strides and dilation can make the input larger than the number of taps.
int64_t work_along(const Window& window) {
  return std::max(window.output() * window.kernel, window.padded_input());
}

Window draw_window(int64_t budget, bool long_dim, Draw& draw) {
  Window window{};
  window.kernel = draw.percent(8) ? draw.between(1, draw.pick({17, 17, 40}))
                                  : draw.pick({1, 1, 2, 3, 3, 3, 4, 5, 7});
  window.kernel = std::min(window.kernel, std::max<int64_t>(budget, 1));
  window.stride = draw.percent(60) || budget < 2 ? 1 : draw.pick({2, 2, 2, 3, 4, 5});
  window.dilation = draw.percent(80) ? 1 : draw.between(2, draw.pick({3, 4, 4, 12}));
  if (draw.percent(6)) window.stride = window.kernel;  // Patches that tile the input.
  if (window.extent() > 4 * budget) window.dilation = 1;
  const int64_t positions = budget / std::max(window.kernel, window.stride);
  const int64_t outputs =
      long_dim ? draw.long_size(positions) : draw.size(std::min<int64_t>(positions, 80));
  const int64_t extent = window.extent();
  const int64_t covered = (outputs - 1) * window.stride + extent;
  switch (draw.weighted({32, 23, 25, 20})) {
    case 0:
      break;
    case 1:
      window.pad_before = (extent - 1) / 2, window.pad_after = extent / 2;
      break;
    case 2:
      window.pad_before = draw.between(0, extent - 1);
      window.pad_after = draw.between(0, extent - 1);
      break;
    default:  // Some windows lie wholly in the padding.
      window.pad_before = draw.between(0, covered - 1);
      window.pad_after = draw.percent(50) ? window.pad_before : draw.between(0, covered - 1);
  }
  const int64_t unused = draw.between(0, window.stride - 1);
  window.input = std::max<int64_t>(1, covered + unused - window.pad_before - window.pad_after);
  return window;
}

// As networks have them, and so the windows for which libraries have kernels of their own.
std::vector<Window> draw_usual_windows(size_t rank, int64_t budget, Draw& draw) {
  const int64_t kernel = rank == 3 ? draw.pick({1, 3}) : draw.pick({1, 3, 3, 3, 5, 7});
  const int64_t stride = draw.pick({1, 1, 1, 2, 2});
  const int64_t padding = draw.percent(70) ? kernel / 2 : 0;
  for (size_t dim = 0; dim < rank; ++dim) budget /= kernel;
  std::vector<Window> windows;
  for (const int64_t outputs : draw_sizes(rank, {std::max<int64_t>(budget, 12)}, draw)) {
    const int64_t unused = draw.between(0, stride - 1);
    const int64_t input = (outputs - 1) * stride + kernel + unused - 2 * padding;
    windows.push_back({input, kernel, stride, 1, padding, padding});
  }
  return windows;
}

std::vector<Window> draw_any_windows(Budget budget, Draw& draw) {
  std::vector<Window> windows(1 + draw.weighted({35, 50, 15}));
  const bool pointwise = draw.percent(15);
  const bool square = !budget.long_dim && draw.percent(15);
  int64_t work = 1;
  for (size_t dim = 0; dim < windows.size(); ++dim) {
    int64_t share = budget.work / work;
    if (square) share = int64_t{1} << std::bit_width<uint64_t>(budget.work) / windows.size();
    Window& window = windows[dim];
    window = square && dim > 0 ? windows[0] : draw_window(share, budget.long_dim && dim == 0, draw);
    if (pointwise)
      window = {window.output() * window.stride - draw.between(0, window.stride - 1),
                1,
                window.stride,
                1,
                0,
                0};
    work *= work_along(window);
  }
  std::swap(windows[0], windows[draw.between(0, windows.size() - 1)]);
  return windows;
}

int64_t draw_divisor(int64_t size, Draw& draw) {
  Dims divisors;
  for (int64_t divisor = 1; divisor <= std::min<int64_t>(size, 64); ++divisor) {
    if (size % divisor == 0) divisors.push_back(divisor);
  }
  return divisors.empty() ? size : draw.pick(divisors);
}

}  // namespace

Dims draw_sizes(size_t count, Budget budget, Draw& draw) {
  Dims sizes;
  for (size_t left = count; left > 0; --left) {
    // Each may take more than an even share, as most take far less than they may.
    int64_t limit = 1;
    while (limit < 320 && std::pow(2.0 * limit, (left + 2) / 2) <= budget.work) limit *= 2;
    limit = std::min(budget.work, limit + limit / 2 + 1);
    sizes.push_back(budget.long_dim && sizes.empty() ? draw.long_size(budget.work)
                                                     : draw.size(limit));
    budget.work /= sizes.back();
  }
  for (size_t i = 1; i < count; ++i) std::swap(sizes[i], sizes[draw.between(0, i)]);
  return sizes;
}

int64_t draw_windows(Case& c, Budget budget, Draw& draw) {
  const std::vector<Window> windows =
      !budget.long_dim && draw.percent(28)
          ? draw_usual_windows(1 + draw.weighted({10, 80, 10}), budget.work, draw)
          : draw_any_windows(budget, draw);
  int64_t work = 1;
  for (const Window& window : windows) work *= work_along(window);
  set_windows(c, windows);
  return work;
}

void draw_operand(Case& c, const OperandSpec& spec, Draw& draw) {
  const DType dtype = draw.percent(70) ? spec.dtypes.front() : draw.pick(spec.dtypes);
  const size_t rank = spec.dims.size();
  const uint32_t last = 1U << (rank - 1);
  const uint32_t one = 1U << draw.between(0, rank - 1);
  const uint32_t some = draw.seed();
  const uint32_t varying = draw.pick({0U, 0U, 2U, last, one, some, some, all_dims, all_dims});
  Tensor operand{.name = spec.name, .dtype = dtype, .dims = spec.dims};
  for (size_t dim = 0; dim < rank; ++dim) {
    if ((spec.broadcast_dims & ~varying) >> dim & 1) {
      operand.dims[dim] = 1;
    } else if (spec.grouped_dims >> dim & 1) {
      operand.dims[dim] = draw_divisor(spec.dims[dim], draw);
    }
  }
  c.tensors.push_back(std::move(operand));
}

void draw_optional_operands(Case& c, int percent, Draw& draw) {
  for (const OperandSpec& spec : c.operand_specs()) {
    if (spec.optional && draw.percent(percent)) draw_operand(c, spec, draw);
  }
}

PostOp draw_eltwise(Draw& draw) {
  PostOp post_op{static_cast<Function>(draw.between(0, static_cast<int>(Function::gelu_tanh)))};
  const auto alpha = static_cast<float>(draw.pick({0.5, 0.25, 2.0, 1.0, 0.1, 1.702, -0.75}));
  const auto beta = static_cast<float>(draw.pick({0.0, 0.5, 1.0, -2.0, 6.0, 0.3}));
  switch (post_op.function) {
    case Function::leaky_relu:
    case Function::elu:
    case Function::swish:
      post_op.alpha = alpha;
      break;
    case Function::linear:
    case Function::hardswish:
      post_op.alpha = alpha, post_op.beta = beta;
      break;
    case Function::clip:
      post_op.alpha = std::min(alpha, beta), post_op.beta = std::max(alpha, beta);
      break;
    default:
      break;
  }
  return post_op;
}

void draw_post_ops(Case& c, Draw& draw) {
  for (size_t count = 1 + draw.weighted({60, 25, 10, 5}); count > 0; --count) {
    switch (draw.weighted({10, 25, 20, 45})) {
      case 0:
        c.post_ops.push_back({Function::relu});
        break;
      case 1:
        c.post_ops.push_back(draw_eltwise(draw));
        break;
      case 2: {
        const bool shifted = is_integer(c.tensor("dst").dtype) && draw.percent(25);
        c.post_ops.push_back(
            {Function::sum, draw.pick({1.0F, 1.0F, 0.5F, -2.0F, 0.3F}), shifted ? 3.0F : 0.0F});
        break;
      }
      default:
        c.post_ops.push_back({static_cast<Function>(
            draw.between(static_cast<int>(Function::add), static_cast<int>(Function::max)))});
        draw_operand(c, c.operand_specs().back(), draw);
    }
  }
}

}  // namespace isadiff
