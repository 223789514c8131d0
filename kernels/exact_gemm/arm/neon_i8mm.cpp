#include <arm_neon.h>

#include "arm/tiles.hpp"

namespace isadiff::builtin {
namespace {

// smmla multiplies two rows by two columns, eight deep, so each vector is a 2x2 block of sums.
struct MatrixTile : Int8Shape {
  static void multiply(const int8_t* src, const int8_t* weights, int64_t steps, Sums& sums) {
    int32x4_t blocks[kRows / 2][kColumns / 2] = {};
    for (; steps > 0; --steps, src += 8, weights += 8 * kColumns) {
      for (int row = 0; row < kRows; row += 2) {
        const int8x16_t rows =
            vcombine_s8(vld1_s8(src + row * kSrcStride), vld1_s8(src + (row + 1) * kSrcStride));
        for (int column = 0; column < kColumns; column += 2) {
          int32x4_t& block = blocks[row / 2][column / 2];
          block = vmmlaq_s32(block, rows, vld1q_s8(weights + 8 * column));
        }
      }
    }
    for (int row = 0; row < kRows; row += 2) {
      for (int column = 0; column < kColumns; column += 2) {
        const uint32x4_t block = vreinterpretq_u32_s32(blocks[row / 2][column / 2]);
        vst1_u32(&sums[row][column], vget_low_u32(block));
        vst1_u32(&sums[row + 1][column], vget_high_u32(block));
      }
    }
  }
};

}  // namespace

void run_neon_i8mm(const Strip& strip) { run_tiles<MatrixTile>(strip); }

}  // namespace isadiff::builtin
