#include "plain/problem.hpp"

#include <numeric>

namespace isadiff::planted {
namespace {

double apply(const PostOp& post_op, const Operand& dst, const Index& at, double value) {
  const isadiff_post_op& step = post_op.step;
  if (step.kind == ISADIFF_POST_SUM) return value + step.alpha * (dst.get(at) - step.beta);
  if (step.kind == ISADIFF_POST_ELTWISE) return value < 0 ? 0 : value;
  const double other = post_op.operand.get(at);
  return step.function == std::string_view("add") ? value + other : value * other;
}

}  // namespace

Index by_spatial_dim(const plugin::Call& call, std::string_view name, int64_t elsewhere) {
  const std::vector<int64_t> sizes = call.sizes(name);
  Index values;
  values.fill(elsewhere);
  for (size_t i = 0; i < sizes.size(); ++i) values.at(values.size() - sizes.size() + i) = sizes[i];
  return values;
}

double plain_dot(Line a, Line b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

Problem::Problem(const plugin::Call& call, int leading_dims)
    : call(call),
      threads(call->threads),
      src(call.find("src"), leading_dims),
      weights(call.find("weights"), leading_dims),
      bias(call.find("bias"), leading_dims),
      dst(call.find("dst"), leading_dims),
      src_scales(call.find("src_scales"), leading_dims),
      weights_scales(call.find("weights_scales"), leading_dims),
      dst_scales(call.find("dst_scales"), leading_dims),
      src_zero_points(call.find("src_zero_points"), leading_dims),
      weights_zero_points(call.find("weights_zero_points"), leading_dims),
      dst_zero_points(call.find("dst_zero_points"), leading_dims) {
  for (const isadiff_post_op& step : call.post_ops()) {
    post_ops.push_back({step, Operand(step.operand, leading_dims)});
  }
}

void Problem::finish(const Index& at, Line a, Line b) const {
  Output output{.at = at,
                .a = a,
                .b = b,
                .sum = alpha == 0 ? 0 : dot(a, b),
                .scale = alpha * src_scales.get(at, 1) * weights_scales.get(at, 1),
                .bias = bias.get(at),
                .kept = beta == 0 ? 0 : beta * dst.get(at)};
  if (on_output) on_output(output);
  if (!output.stored) return;
  double value = output.sum * output.scale + output.bias + output.kept;
  for (const PostOp& post_op : post_ops) value = apply(post_op, dst, at, value);
  if (dst_scales) value /= dst_scales.get(at);
  if (dst_zero_points) value += dst_zero_points.get(at);
  dst.store(dst.offset(at), dst.dtype == ISADIFF_F32 ? value : to_integer(value));
}

}  // namespace isadiff::planted
