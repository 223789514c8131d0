#include "core/tiers.hpp"

#include <asm/hwcap.h>
#include <sys/auxv.h>

#include "arm/tiles.hpp"

namespace isadiff::builtin {
namespace {

Tier arm_tier(const std::string& name, bool runs_here, void (*f32)(const Strip&), Packing packing,
              void (*exact)(const Strip&), void (*classic)(const Strip&)) {
  return {name,
          "",
          "intrinsics:" + name,
          runs_here,
          tile_kernel<F32Shape>(Packing::f32, f32),
          tile_kernel<Int8Shape>(packing, exact),
          tile_kernel<Int8Shape>(packing, classic)};
}

}  // namespace

const std::vector<Tier>& tiers() {
  using enum Packing;
  static const std::vector<Tier> table{
      scalar_tier(),
      arm_tier("neon", true, run_neon_f32, s8_pairs, run_neon_exact, run_neon_wrapping),
      arm_tier("neon_dotprod", getauxval(AT_HWCAP) & HWCAP_ASIMDDP, run_neon_f32, s8_quads,
               run_neon_dotprod, run_neon_dotprod),
      arm_tier("sve", getauxval(AT_HWCAP) & HWCAP_SVE, run_sve_f32, s8_quads, run_sve_int8,
               run_sve_int8),
      arm_tier("neon_i8mm", getauxval(AT_HWCAP2) & HWCAP2_I8MM, run_neon_f32, s8_octets,
               run_neon_i8mm, run_neon_i8mm),
  };
  return table;
}

}  // namespace isadiff::builtin
