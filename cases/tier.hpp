#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace isadiff {

enum class Tier : uint8_t {
  scalar,
  sse41,
  avx,
  avx2,
  avx2_vnni,
  avx512_core,
  avx512_core_vnni,
  avx512_core_bf16,
  amx,
  neon,
  neon_dotprod,
  neon_i8mm,
  sve,
};

inline constexpr std::array<std::string_view, 13> tier_names{"scalar",
                                                             "sse41",
                                                             "avx",
                                                             "avx2",
                                                             "avx2_vnni",
                                                             "avx512_core",
                                                             "avx512_core_vnni",
                                                             "avx512_core_bf16",
                                                             "amx",
                                                             "neon",
                                                             "neon_dotprod",
                                                             "neon_i8mm",
                                                             "sve"};

constexpr std::string_view name_of(Tier tier) { return tier_names[std::to_underlying(tier)]; }
constexpr bool is_arm(Tier tier) { return tier >= Tier::neon; }

}  // namespace isadiff
