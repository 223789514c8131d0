#include "arm/neon_tile.hpp"

namespace isadiff::builtin {
namespace {

struct DotStep {
  using Vector = int32x4_t;
  static constexpr int kGroup = 4;

  static void add(Vector* sums, const int8_t* src, const int8_t* weights) {
    int32_t quad;
    std::memcpy(&quad, src, sizeof quad);
    const int8x16_t quads = vreinterpretq_s8_s32(vdupq_n_s32(quad));
    for (int i = 0; i < 4; ++i) sums[i] = vdotq_s32(sums[i], quads, vld1q_s8(weights + 16 * i));
  }
};

}  // namespace

void run_neon_dotprod(const Strip& strip) { run_tiles<NeonTile<Int8Shape, DotStep>>(strip); }

}  // namespace isadiff::builtin
