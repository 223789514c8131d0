#include "plain/gemm.hpp"

namespace isadiff::planted {
namespace {

// Copies the line of `matrix` that starts at `at` and runs along `dim`.
void pack(const Operand& matrix, const Operand& zero_points, const Index& at, int dim,
          std::span<double> line) {
  const double zero = zero_points.get(at);
  int64_t offset = matrix.offset(at);
  for (double& element : line) {
    element = matrix.load(offset) - zero;
    offset += matrix.strides[dim];
  }
}

}  // namespace

plugin::Contract Gemm::f32_contract() {
  return {.types = "f32",
          .options = "* -implementations",
          .layouts = "permuted strided",
          .limits = std::string("batch.rank<=3 ") + post_op_limits};
}

plugin::Contract Gemm::int8_contract() {
  return {.types = "u8s8* s8s8*",
          .options = "* -implementations -post_ops",
          .layouts = "permuted strided",
          .limits = "batch.rank<=3"};
}

Gemm::Gemm(const plugin::Call& call)
    : Problem(call, 0), m(call.size("m")), n(call.size("n")), k(call.size("k")) {
  alpha = call.real("alpha");
  beta = call.real("beta");
}

void Gemm::run() const {
  std::vector<double> a(k);
  std::vector<double> b(n * k);
  Index batch{};
  do {
    for (Index at = batch; at[column] < n; ++at[column]) {
      pack(weights, weights_zero_points, at, row, std::span(b).subspan(at[column] * k, k));
    }
    if (on_packed_weights) on_packed_weights(b);
    for (Index line = batch; line[row] < m; ++line[row]) {
      pack(src, src_zero_points, line, column, a);
      for (Index at = line; at[column] < n; ++at[column]) {
        finish(at, a, Line(b).subspan(at[column] * k, k));
      }
    }
  } while (advance(batch, dst.dims, 0, row));
}

}  // namespace isadiff::planted
