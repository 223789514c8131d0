// The one blocked, vectorized matrix product that every contraction lowers to.
#pragma once

#include <span>

#include "reference/lowering.hpp"
#include "reference/model.hpp"

namespace isadiff {

template <class T>
struct Factor {
  const T* elements;
  const FactorIndex& index;
};

// Adds the products, in the order product, row, column, to `sums`. Floats are summed in runs of up
// to 256, and those in double, so int8 data in floats is summed exactly.
void add_products(Factor<float> rows, Factor<float> columns, std::span<double> sums);
void add_products(Factor<double> rows, Factor<double> columns, std::span<double> sums);

// Adds what is lost when the sums of depths (0, 1), (2, 3)... are held to 16 bits.
void add_pair_losses(PairSum pair_sum, Factor<float> rows, Factor<float> columns,
                     std::span<double> sums);

}  // namespace isadiff
