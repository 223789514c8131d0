// What the generators need to know about an x86 tier.
#pragma once

namespace isadiff::builtin {

enum class Encoding { legacy, vex, evex };

struct Isa {
  const char* tier;
  int float_bytes;  // Of one vector.
  int integer_bytes;
  Encoding encoding;
  bool avx2 = false;  // With FMA.
  bool vnni = false;
};

inline constexpr Isa kSse41{"sse41", 16, 16, Encoding::legacy};
inline constexpr Isa kAvx{"avx", 32, 16, Encoding::vex};
inline constexpr Isa kAvx2{"avx2", 32, 32, Encoding::vex, true};
inline constexpr Isa kAvx2Vnni{"avx2_vnni", 32, 32, Encoding::vex, true, true};
inline constexpr Isa kAvx512{"avx512_core", 64, 64, Encoding::evex, true};
inline constexpr Isa kAvx512Vnni{"avx512_core_vnni", 64, 64, Encoding::evex, true, true};
// The avx2_vnni kernel in all but the encoding of vpdpbusd, for CPUs and emulators that lack it.
inline constexpr Isa kAvx512VnniYmm{"avx512_core_vnni", 32, 32, Encoding::evex, true, true};

}  // namespace isadiff::builtin
