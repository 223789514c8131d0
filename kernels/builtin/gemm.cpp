#include <algorithm>

#include "contractions.hpp"
#include "core/multiply.hpp"
#include "core/scratch.hpp"
#include "epilogue.hpp"

namespace isadiff::builtin {

void run_gemm(const TileKernel& kernel, const plugin::Call& call) {
  // Bounds the sums that wait for the epilogue.
  constexpr int64_t kBlockRows = 768;

  const isadiff_tensor& dst = call.tensor("dst");
  if (is_empty(dst)) return;
  const int row_dim = dst.rank - 2;
  const int column_dim = dst.rank - 1;
  const int64_t m = dst.dims[row_dim];
  const int64_t n = dst.dims[column_dim];

  Epilogue epilogue(call, column_dim);
  epilogue.alpha = call.real("alpha");
  epilogue.beta = call.real("beta");
  const int64_t k = epilogue.alpha == 0 ? 0 : call.size("k");
  if (k == 0) epilogue.src_scales = epilogue.weights_scales = Operand(nullptr);
  const bool in_dst = epilogue.sums_fit_dst();
  const Operand src(call.find("src")), src_zero_points(call.find("src_zero_points"));
  const Operand weights(call.find("weights")),
      weights_zero_points(call.find("weights_zero_points"));

  thread_local Scratch<uint32_t> scratch;
  Index batch{};
  do {
    for (Index index = batch; index[row_dim] < m;) {
      const int64_t rows = std::min(kBlockRows, m - index[row_dim]);
      uint32_t* sums =
          in_dst ? static_cast<uint32_t*>(epilogue.dst.at(index)) : scratch.reserve(rows * n);
      const int64_t sums_stride = in_dst ? epilogue.dst.stride(row_dim) : n;
      multiply(kernel, {rows, n, k, src.matrix(index, row_dim, column_dim),
                        weights.matrix(batch, row_dim, column_dim), sums, sums_stride,
                        src_zero_points.zero_points(index, row_dim),
                        weights_zero_points.zero_points(batch, column_dim)});
      for (int64_t row = 0; row < rows; ++row, ++index[row_dim]) {
        if (!in_dst || epilogue.changes_sums()) epilogue.apply(index, n, sums + row * sums_stride);
      }
    }
  } while (advance(batch, dst.dims, 0, row_dim));
}

}  // namespace isadiff::builtin
