// Turns the sums of a gemm or conv into dst.
#pragma once

#include <cstdint>
#include <isadiff/plugin.hpp>

#include "operand.hpp"

namespace isadiff::builtin {

// Works in double without FMA. That holds every s32 exactly, and gives the same bits everywhere.
struct Epilogue {
  // `dim` is the dim of dst along which a row of sums runs.
  Epilogue(const plugin::Call& call, int dim);

  // Whether a kernel may leave its sums in dst itself, to be finished there.
  bool sums_fit_dst() const;
  bool changes_sums() const;

  // Finishes the `count` elements of dst from `index` on.
  void apply(const Index& index, int64_t count, const void* sums) const;

  int dim;
  isadiff_dtype sums_dtype;
  double alpha = 1;
  double beta = 0;
  // All are indexed as dst is.
  Operand dst, bias, src_scales, weights_scales, dst_scales, dst_zero_points;
};

}  // namespace isadiff::builtin
