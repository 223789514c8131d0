// What the portable driver and the micro-kernels agree on.
#pragma once

#include <cstdint>
#include <functional>

#include "core/pack.hpp"

namespace isadiff::builtin {

// Packed src rows times one packed panel of weights. Both are readable up to whole tiles; only
// `rows` by `columns` sums exist.
struct Strip {
  const void* src;      // [row][step][element], with rows kSrcRowBytes apart.
  const void* weights;  // [step][column of the kernel][element]
  void* sums;           // Row-major, f32 or s32.
  int64_t sums_stride;  // In elements.
  int64_t rows;
  int64_t columns;
  int64_t steps;
  bool accumulate;  // Add to the sums rather than replace them.
};

struct TileKernel {
  Packer packer;
  int rows;
  int columns;  // A multiple of 8 that divides kMaxPackedColumns.
  std::function<void(const Strip&)> run;
  // Optional. When a strip has so few rows that packing the weights would not pay, reads `depth`
  // rows of them in place, at any width. Returns how many leading columns it has done.
  int64_t (*run_unpacked)(const Strip& strip, const Matrix& weights, int64_t depth) = nullptr;
};

}  // namespace isadiff::builtin
