#pragma once

#include "cases/tensor.hpp"
#include "reference/lowering.hpp"

namespace isadiff {

// An upper bound on the non-zero elements that any one sum reads from `factor`. Adding zero is
// exact, so only that many terms of a sum can be rounded, in any order of summation.
int64_t count_nonzero_terms(const Tensor& factor, const FactorIndex& index);

}  // namespace isadiff
