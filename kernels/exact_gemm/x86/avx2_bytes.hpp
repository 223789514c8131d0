// Loading and widening bytes with AVX2 intrinsics.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstdint>

// By attribute rather than compiler flag, so that no shared inline function gets AVX2 code.
#define ISADIFF_AVX2 __attribute__((target("avx2")))

namespace isadiff::builtin {

// `size` bytes that lie `stride` apart.
struct Line {
  const uint8_t* data;
  int64_t stride;
  int64_t size;
};

// Sixteen bytes from `first` on, with zeros in place of any past the end.
ISADIFF_AVX2 inline __m128i load_bytes(const Line& line, int64_t first) {
  const int64_t count = line.size - first;
  if (line.stride == 1 && line.size >= 16) {
    const auto* from =
        reinterpret_cast<const __m128i*>(line.data + std::min(first, line.size - 16));
    if (count >= 16) return _mm_loadu_si128(from);
    // Indices from 0x80 on select zero.
    const __m128i indices = _mm_set_epi64x(0x7f7e7d7c7b7a7978, 0x7776757473727170);
    return _mm_shuffle_epi8(_mm_loadu_si128(from),
                            _mm_add_epi8(indices, _mm_set1_epi8(static_cast<char>(16 - count))));
  }
  alignas(16) uint8_t bytes[16] = {};
  for (int64_t i = 0; i < std::min<int64_t>(count, 16); ++i) {
    bytes[i] = line.data[(first + i) * line.stride];
  }
  return _mm_load_si128(reinterpret_cast<const __m128i*>(bytes));
}

ISADIFF_AVX2 inline __m128i load_whole(const uint8_t* from) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
}

template <bool kSigned>
ISADIFF_AVX2 inline __m256i widen(__m128i bytes) {
  return kSigned ? _mm256_cvtepi8_epi16(bytes) : _mm256_cvtepu8_epi16(bytes);
}

}  // namespace isadiff::builtin
