#pragma once

#include "plain/problem.hpp"

namespace isadiff::planted {

// The last dims of a gemm operand; the ones before are batch dims.
inline constexpr int inner_batch = 2;
inline constexpr int row = 3;
inline constexpr int column = 4;

struct Gemm : Problem {
  static constexpr const char* name = "gemm";
  static plugin::Contract f32_contract();
  static plugin::Contract int8_contract();

  explicit Gemm(const plugin::Call& call);
  void run() const;

  int64_t m, n, k;
  // Gets the columns of one matrix of weights, end to end.
  std::function<void(std::vector<double>&)> on_packed_weights;
};

inline bool transposed(const Operand& matrix) {
  return matrix.strides[row] == 1 && matrix.strides[column] > 1;
}

// Whether there are gaps between rows that are themselves dense.
inline bool padded(const Operand& matrix) {
  return matrix.strides[column] == 1 && matrix.strides[row] > matrix.dims[column];
}

// Whether `index` is among those that are left of `size` after whole blocks.
inline bool in_tail(int64_t index, int64_t size, int64_t block) {
  return index >= size - size % block;
}

}  // namespace isadiff::planted
