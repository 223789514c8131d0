// Operands as oneDNN and BLAS describe them.
#pragma once

#include "cases/tensor.hpp"

namespace isadiff::exporting {

// Along which dims a side operand varies.
int mask_of(const Tensor& side);

// The sizes of its groups along the last two dims, or nothing if it has none.
Dims groups_of(const Tensor& side, const Tensor& parent);

struct BlasMatrix {
  bool by_columns;
  int64_t leading;
};
BlasMatrix blas_matrix(const Tensor& tensor);

}  // namespace isadiff::exporting
