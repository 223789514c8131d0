// The frame of a tile kernel that is written in C++: walking a strip, and storing its tails.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/tile.hpp"

namespace isadiff::builtin {

// `Tile` has the types Packed and Sum, the sizes kRows and kColumns, and
// multiply(src, weights, steps, sums), which fills a whole tile. Give it internal linkage, so
// that the linker cannot mix up copies of this function that were compiled for different tiers.
template <class Tile>
void run_tiles(const Strip& strip) {
  using Packed = typename Tile::Packed;
  using Sum = typename Tile::Sum;
  for (int64_t first = 0; first < strip.rows; first += Tile::kRows) {
    Sum tile[Tile::kRows][Tile::kColumns];
    Tile::multiply(static_cast<const Packed*>(strip.src) + first * (kSrcRowBytes / sizeof(Packed)),
                   static_cast<const Packed*>(strip.weights), strip.steps, tile);
    for (int64_t row = 0; row < Tile::kRows && first + row < strip.rows; ++row) {
      Sum* sums = static_cast<Sum*>(strip.sums) + (first + row) * strip.sums_stride;
      for (int64_t column = 0; column < strip.columns; ++column) {
        sums[column] = strip.accumulate ? sums[column] + tile[row][column] : tile[row][column];
      }
    }
  }
}

// The sizes that all such kernels share. Integer sums are unsigned so that they may wrap.
template <class PackedType, class SumType, int kColumnCount>
struct TileShape {
  using Packed = PackedType;
  using Sum = SumType;
  static constexpr int kRows = 4;
  static constexpr int kColumns = kColumnCount;
  static constexpr int64_t kSrcStride = kSrcRowBytes / sizeof(Packed);
  using Sums = Sum[kRows][kColumns];
};

template <class Shape>
TileKernel tile_kernel(Packing packing, void (*run)(const Strip&)) {
  return {portable_packer(packing), Shape::kRows, Shape::kColumns, run};
}

}  // namespace isadiff::builtin
