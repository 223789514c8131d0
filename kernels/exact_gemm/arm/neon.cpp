#include "arm/neon_tile.hpp"

namespace isadiff::builtin {
namespace {

struct F32Step {
  using Vector = float32x4_t;
  static constexpr int kGroup = 1;

  static void add(Vector* sums, const float* src, const float* weights) {
    for (int i = 0; i < 4; ++i) sums[i] = vfmaq_n_f32(sums[i], vld1q_f32(weights + 4 * i), *src);
  }
};

// Each product fits in 16 bits, and sadalp widens it before it meets another.
struct ExactStep {
  using Vector = int32x4_t;
  static constexpr int kGroup = 2;

  static void add(Vector* sums, const int8_t* src, const int8_t* weights) {
    int16_t pair;
    std::memcpy(&pair, src, sizeof pair);
    const int8x8_t pairs = vreinterpret_s8_s16(vdup_n_s16(pair));
    for (int i = 0; i < 4; ++i) {
      sums[i] = vpadalq_s16(sums[i], vmull_s8(pairs, vld1_s8(weights + 8 * i)));
    }
  }
};

// smull then smlal adds two products in 16 bits, which wraps when both are -128 * -128.
struct WrappingStep {
  using Vector = int32x4_t;
  static constexpr int kGroup = 2;

  static void add(Vector* sums, const int8_t* src, const int8_t* weights) {
    for (int i = 0; i < 4; i += 2) {
      const int8x8x2_t steps = vld2_s8(weights + 8 * i);
      const int16x8_t pairs =
          vmlal_s8(vmull_s8(vdup_n_s8(src[0]), steps.val[0]), vdup_n_s8(src[1]), steps.val[1]);
      sums[i] = vaddw_s16(sums[i], vget_low_s16(pairs));
      sums[i + 1] = vaddw_high_s16(sums[i + 1], pairs);
    }
  }
};

}  // namespace

void run_neon_f32(const Strip& strip) { run_tiles<NeonTile<F32Shape, F32Step>>(strip); }
void run_neon_exact(const Strip& strip) { run_tiles<NeonTile<Int8Shape, ExactStep>>(strip); }
void run_neon_wrapping(const Strip& strip) { run_tiles<NeonTile<Int8Shape, WrappingStep>>(strip); }

}  // namespace isadiff::builtin
