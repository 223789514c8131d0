// An int8 matrix product that never saturates, and gives the same bits on every CPU.
// Link the CMake target isadiff::exact_gemm. docs/builtin.md is the guide.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace isadiff {

// Element (row, column) is data[row * row_stride + column * column_stride] - zero_point.
// Transposing a matrix swaps its strides.
template <class T>
struct Int8Matrix {
  const T* data;
  int64_t row_stride;
  int64_t column_stride = 1;
  int32_t zero_point = 0;
};

// c (m by n, row-major) = a (m by k) times b (k by n). A and B are uint8_t or int8_t. Every result
// that fits in 32 bits is exact, and others wrap. c must not overlap a or b.
//
// Runs on the calling thread, and any number of threads may call it at once. `tier` is one of
// exact_gemm_tiers(), or empty for the fastest. Throws std::invalid_argument for any other tier,
// for a negative size, and for rows of c that overlap.
template <class A, class B>
void exact_gemm(int64_t m, int64_t n, int64_t k, const Int8Matrix<A>& a, const Int8Matrix<B>& b,
                int32_t* c, int64_t c_row_stride, std::string_view tier = {});

// The tiers that this CPU runs, from "scalar" up to the fastest.
std::vector<std::string_view> exact_gemm_tiers();

}  // namespace isadiff
