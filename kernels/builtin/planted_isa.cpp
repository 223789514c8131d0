// The target `planted_isa`: builtin's generator with faults that an AVX2 host cannot show by
// itself. They prove that the emulated tiers find what they are there to find.
#include <algorithm>
#include <array>
#include <span>

#include "contractions.hpp"
#include "x86/tile_generator.hpp"

namespace isadiff::builtin {
namespace {

// Loads the tail mask with kmovb in place of kmovw, which drops lanes 8 to 15.
std::unique_ptr<Assembler> generate_with_narrow_mask(const TileSpec& spec) {
  constexpr std::array<uint8_t, 4> kMoveWord{0xc5, 0xf8, 0x92, 0xca};  // kmovw k1, edx
  constexpr uint8_t kMoveBytePrefix = 0xf9;
  std::unique_ptr<Assembler> code = generate_tile(spec);
  const std::span bytes(code->getCode(), code->getSize());
  const auto move = std::search(bytes.begin(), bytes.end(), kMoveWord.begin(), kMoveWord.end());
  if (move == bytes.end()) throw std::logic_error("the tile has no mask load to damage");
  code->rewrite(move - bytes.begin() + 1, kMoveBytePrefix, 1);
  return code;
}

// Broadcasts with vpbroadcastd, so its results are right on any CPU that has AVX2.
std::unique_ptr<Assembler> generate_with_avx2(TileSpec spec) {
  spec.isa.avx2 = true;
  return generate_tile(spec);
}

std::vector<plugin::Kernel> kernels() {
  std::vector<plugin::Kernel> rows;
  add_rows(rows, {"narrow_mask", kAvx512.tier, "jit:avx512_core",
                  jit_kernel(kAvx512, Arithmetic::f32, generate_with_narrow_mask), "f32", ""});
  add_rows(rows, {"avx2_in_sse41", kSse41.tier, "jit:sse41",
                  jit_kernel(kSse41, Arithmetic::widened, generate_with_avx2), "u8s8s32", ""});
  return rows;
}

}  // namespace
}  // namespace isadiff::builtin

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::builtin::kernels());
  return plugin.get();
}
