// What the plain gemm and conv share: operands, the epilogue, and the hooks that bend them.
#pragma once

#include <cmath>
#include <functional>
#include <isadiff/plugin.hpp>
#include <span>
#include <vector>

#include "plain/operand.hpp"

namespace isadiff::planted {

using Line = std::span<const double>;

// Sums in f64, which is exact for integers.
double plain_dot(Line a, Line b);

// A list parameter, aligned with the last dims of an operand.
Index by_spatial_dim(const plugin::Call& call, std::string_view name, int64_t elsewhere);

// The terms of one output, just before they are combined and stored.
struct Output {
  Index at;
  Line a;  // The factors, less their zero points.
  Line b;
  double sum;
  double scale;  // alpha, times the scales of the inputs.
  double bias;
  double kept;  // beta * dst
  bool stored = true;
};

inline constexpr const char* post_op_limits =
    "post_ops==relu|sum|add|mul post_ops.rank<=2 post0.type==f32 post1.type==f32";

struct PostOp {
  isadiff_post_op step;
  Operand operand;
};

struct Problem {
  Problem(const plugin::Call& call, int leading_dims);

  // Computes and stores the output at `at`.
  void finish(const Index& at, Line a, Line b) const;

  const plugin::Call& call;
  int64_t threads;
  double alpha = 1;
  double beta = 0;
  Operand src, weights, bias, dst;
  Operand src_scales, weights_scales, dst_scales;
  Operand src_zero_points, weights_zero_points, dst_zero_points;
  std::vector<PostOp> post_ops;

  std::function<double(Line, Line)> dot = plain_dot;
  std::function<void(Output&)> on_output;
  std::function<double(double)> to_integer = [](double value) { return std::nearbyint(value); };
};

// One row of a table: a plain kernel, with `change` applied before it runs.
template <class Op>
struct Variant {
  const char* name;
  void (*change)(Op&);
};

template <class Op>
void add_variants(std::vector<plugin::Kernel>& kernels, const plugin::Contract& contract,
                  std::initializer_list<Variant<Op>> variants) {
  for (const Variant<Op>& variant : variants) {
    kernels.push_back({.name = variant.name,
                       .op = Op::name,
                       .tier = "scalar",
                       .contract = contract,
                       .run = [change = variant.change](const plugin::Call& call) {
                         Op op(call);
                         if (op.dst.count() == 0) return;
                         // Asking for this implementation turns the change off.
                         if (call->implementation != std::string_view("correct")) change(op);
                         op.run();
                       }});
  }
}

}  // namespace isadiff::planted
