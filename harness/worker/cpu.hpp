// Which tiers this CPU, real or emulated, can run.
#pragma once

#include <string_view>

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

namespace isadiff {

#ifdef __aarch64__

inline constexpr bool host_is_arm = true;

inline bool cpu_has(std::string_view tier) {
  if (tier == "neon_dotprod") return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
  if (tier == "neon_i8mm") return (getauxval(AT_HWCAP2) & HWCAP2_I8MM) != 0;
  if (tier == "sve") return (getauxval(AT_HWCAP) & HWCAP_SVE) != 0;
  return tier == "scalar" || tier == "neon";
}

#else

inline constexpr bool host_is_arm = false;

// The builtin also checks that the operating system saves the registers.
inline bool cpu_has(std::string_view tier) {
  if (tier == "sse41") return __builtin_cpu_supports("sse4.1");
  if (tier == "avx") return __builtin_cpu_supports("avx");
  if (tier == "avx2") return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (tier == "avx2_vnni") return cpu_has("avx2") && __builtin_cpu_supports("avxvnni");
  if (tier == "avx512_core") {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  }
  if (tier == "avx512_core_vnni") {
    return cpu_has("avx512_core") && __builtin_cpu_supports("avx512vnni");
  }
  if (tier == "avx512_core_bf16") {
    return cpu_has("avx512_core_vnni") && __builtin_cpu_supports("avx512bf16");
  }
  if (tier == "amx") {
    return cpu_has("avx512_core_bf16") && __builtin_cpu_supports("amx-int8") &&
           __builtin_cpu_supports("amx-bf16");
  }
  return tier == "scalar";
}

#endif

}  // namespace isadiff
