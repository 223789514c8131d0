#include <algorithm>

#include "core/portable_tile.hpp"
#include "core/tiers.hpp"

namespace isadiff::builtin {
namespace {

template <class Packed, class Sum, int kGroup>
struct ScalarTile : TileShape<Packed, Sum, 8> {
  using Shape = TileShape<Packed, Sum, 8>;

  static void multiply(const Packed* src, const Packed* weights, int64_t steps,
                       typename Shape::Sums& sums) {
    for (int row = 0; row < Shape::kRows; ++row, src += Shape::kSrcStride) {
      Sum line[Shape::kColumns] = {};
      for (int64_t step = 0; step < steps; ++step) {
        for (int column = 0; column < Shape::kColumns; ++column) {
          for (int k = 0; k < kGroup; ++k) {
            line[column] +=
                src[step * kGroup + k] * weights[(step * Shape::kColumns + column) * kGroup + k];
          }
        }
      }
      std::copy_n(line, Shape::kColumns, sums[row]);
    }
  }
};

}  // namespace

Tier scalar_tier() {
  using F32 = ScalarTile<float, float, 1>;
  using Int8 = ScalarTile<int16_t, uint32_t, 2>;
  const TileKernel int8 = tile_kernel<Int8>(Packing::s16_pairs, run_tiles<Int8>);
  return {"scalar", "",  "c++:scalar", true, tile_kernel<F32>(Packing::f32, run_tiles<F32>),
          int8,     int8};
}

}  // namespace isadiff::builtin
