// The blocked matrix product under every gemm and conv of `builtin` and `classic`.
#pragma once

#include <cstdint>

#include "core/tile.hpp"

namespace isadiff::builtin {

// One value for each row of src, or column of weights. A stride of 0 gives one value to all.
struct ZeroPoints {
  const int32_t* data = nullptr;
  int64_t stride = 0;

  int32_t operator[](int64_t index) const { return data ? data[index * stride] : 0; }
};

// sums = (src - src_zero_points) x (weights - weights_zero_points). Sums are f32 for f32 inputs.
// Otherwise they are s32 and wrap, so any result that fits is exact whatever happens on the way.
struct Product {
  int64_t m;
  int64_t n;
  int64_t k;
  Matrix src;
  Matrix weights;
  void* sums;  // Row-major.
  int64_t sums_stride;
  ZeroPoints src_zero_points = {};
  ZeroPoints weights_zero_points = {};
};

void multiply(const TileKernel& kernel, const Product& product);

}  // namespace isadiff::builtin
