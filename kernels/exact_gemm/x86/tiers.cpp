#include "core/tiers.hpp"

#include <xbyak/xbyak_util.h>

#include "x86/avx2_packer.hpp"
#include "x86/avx2_unpacked.hpp"
#include "x86/tile_generator.hpp"

namespace isadiff::builtin {
namespace {

using Generate = std::function<std::unique_ptr<Assembler>(const TileSpec&)>;

// Every size of tile of one kernel.
class TileFamily {
 public:
  TileFamily(const TileSpec& whole, int lanes, Generate generate)
      : whole_(whole),
        column_unit_(lanes == 16 ? lanes : 1),
        generate_(std::move(generate)),
        tiles_(whole.rows * whole.columns / column_unit_) {}

  void run(Strip strip) {
    const int64_t whole_tiles = strip.rows / whole_.rows;
    const int64_t whole_rows = whole_tiles * whole_.rows;
    if (whole_tiles > 0) run_tiles(strip, whole_.rows, whole_tiles);
    if (whole_rows == strip.rows) return;
    strip.src = static_cast<const std::byte*>(strip.src) + whole_rows * kSrcRowBytes;
    strip.sums = static_cast<uint32_t*>(strip.sums) + whole_rows * strip.sums_stride;
    run_tiles(strip, static_cast<int>(strip.rows - whole_rows), 1);
  }

 private:
  void run_tiles(const Strip& strip, int rows, int64_t count) {
    const int64_t units = column_unit_ == 1 ? strip.columns : divide_up(strip.columns, 16);
    TileFunction* function = tiles_[(units - 1) * whole_.rows + rows - 1].get([&] {
      TileSpec spec = whole_;
      spec.rows = rows;
      spec.columns = static_cast<int>(units * column_unit_);
      // A row or two would not repay finding the column terms.
      if (spec.arithmetic == Arithmetic::winograd && rows < whole_.rows) {
        spec.arithmetic = Arithmetic::widened;
      }
      return generate_(spec);
    });
    const int64_t last_lanes = (strip.columns - 1) % 16 + 1;
    function(&strip, count, (1U << last_lanes) - 1);
  }

  TileSpec whole_;
  int column_unit_;  // With masks, one function serves every tail of a vector.
  Generate generate_;
  std::vector<LazyCode<TileFunction>> tiles_;
};

Packing packing_of(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::f32) return Packing::f32;
  const bool widens = arithmetic == Arithmetic::widened || arithmetic == Arithmetic::winograd;
  return widens ? Packing::s16_pairs : Packing::u8s8_quads;
}

// The most sums that leave registers for the operands and the arithmetic's temporaries.
std::pair<int, int> rows_and_vectors(Arithmetic arithmetic, int lanes) {
  if (lanes == 16) return {12, 2};
  if (arithmetic == Arithmetic::winograd) return {3, 3};
  return {arithmetic == Arithmetic::saturating ? 5 : 6, 2};
}

Tier jit_tier(const Isa& isa, bool runs_here, Arithmetic exact, Arithmetic classic,
              const std::string& variant = "") {
  return {isa.tier,
          variant,
          "jit:" + (isa.tier + variant),
          runs_here,
          jit_kernel(isa, Arithmetic::f32),
          jit_kernel(isa, exact),
          jit_kernel(isa, classic)};
}

std::vector<Tier> make_tiers() {
  using enum Arithmetic;
  using Cpu = Xbyak::util::Cpu;
  const Cpu cpu;
  const bool avx2 = cpu.has(Cpu::tAVX2) && cpu.has(Cpu::tFMA);
  const bool avx512 = cpu.has(Cpu::tAVX512F) && cpu.has(Cpu::tAVX512BW) &&
                      cpu.has(Cpu::tAVX512DQ) && cpu.has(Cpu::tAVX512VL);
  const bool avx512_vnni = avx512 && cpu.has(Cpu::tAVX512_VNNI);
  return {
      scalar_tier(),
      jit_tier(kSse41, cpu.has(Cpu::tSSE41), widened, saturating),
      jit_tier(kAvx, cpu.has(Cpu::tAVX), widened, saturating),
      jit_tier(kAvx2, avx2, winograd, saturating),
      jit_tier(kAvx2Vnni, avx2 && cpu.has(Cpu::tAVX_VNNI), vnni, vnni),
      jit_tier(kAvx512, avx512, widened, saturating),
      jit_tier(kAvx512VnniYmm, avx512_vnni, vnni, vnni, "_ymm"),
      jit_tier(kAvx512Vnni, avx512_vnni, vnni, vnni),
  };
}

}  // namespace

TileKernel jit_kernel(const Isa& isa, Arithmetic arithmetic, const Generate& generate) {
  const int lanes = (arithmetic == Arithmetic::f32 ? isa.float_bytes : isa.integer_bytes) / 4;
  const auto [rows, vectors] = rows_and_vectors(arithmetic, lanes);
  const int columns = vectors * lanes;
  auto family = std::make_shared<TileFamily>(TileSpec{isa, arithmetic, columns, rows, columns},
                                             lanes, generate);
  TileKernel kernel{portable_packer(packing_of(arithmetic)), rows, columns,
                    [family](const Strip& strip) { family->run(strip); }};
  if (isa.avx2 && packing_of(arithmetic) == Packing::s16_pairs) {
    kernel.packer = avx2_widening_packer();
    kernel.run_unpacked = run_avx2_unpacked;
  }
  return kernel;
}

const std::vector<Tier>& tiers() {
  static const std::vector<Tier> table = make_tiers();
  return table;
}

}  // namespace isadiff::builtin
