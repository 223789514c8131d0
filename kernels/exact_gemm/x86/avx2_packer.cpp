#include "x86/avx2_packer.hpp"

#include <algorithm>
#include <cstring>

#include "x86/avx2_bytes.hpp"

namespace isadiff::builtin {
namespace {

ISADIFF_AVX2 inline void store(int16_t* to, __m256i words) {
  _mm256_store_si256(reinterpret_cast<__m256i*>(to), words);
}

// Packs eight steps, and returns `terms` plus their part of the row term.
template <bool kSigned>
ISADIFF_AVX2 inline __m256i pack_steps(__m128i bytes, int16_t* to, __m256i terms) {
  const __m256i words = widen<kSigned>(bytes);
  store(to, words);
  // Each even step meets the odd one after it, and each odd one meets zero.
  return _mm256_add_epi32(terms, _mm256_madd_epi16(words, _mm256_srli_epi64(words, 32)));
}

template <bool kSigned>
ISADIFF_AVX2 void pack_src(const Matrix& src, int64_t rows, int64_t depth, int16_t* to) {
  const int64_t row_stride = src.row_stride;
  const int64_t whole = src.column_stride == 1 ? depth / 64 * 64 : 0;
  Line line{static_cast<const uint8_t*>(src.data), src.column_stride, depth};
  for (; rows > 0; --rows, line.data += row_stride, to += kSrcRowBytes / 2) {
    __m256i terms = _mm256_setzero_si256();
    for (int64_t k = 0; k < whole; k += 64) {
      __builtin_prefetch(line.data + 4 * row_stride + k);
#pragma GCC unroll 4
      for (int i = 0; i < 64; i += 16) {
        terms = pack_steps<kSigned>(load_whole(line.data + k + i), to + k + i, terms);
      }
    }
    for (int64_t k = whole; k < depth; k += 16) {
      terms = pack_steps<kSigned>(load_bytes(line, k), to + k, terms);
    }
    const __m128i half =
        _mm_add_epi32(_mm256_castsi256_si128(terms), _mm256_extracti128_si256(terms, 1));
    const int32_t term = _mm_cvtsi128_si32(half) + _mm_extract_epi32(half, 2);
    std::memcpy(to + kRowTermOffset / 2, &term, sizeof term);
  }
}

template <bool kSigned>
ISADIFF_AVX2 inline void interleave(__m128i even, __m128i odd, int16_t* low, int16_t* high) {
  store(low, widen<kSigned>(_mm_unpacklo_epi8(even, odd)));
  store(high, widen<kSigned>(_mm_unpackhi_epi8(even, odd)));
}

// For weights whose rows are contiguous, and for odd strides.
template <bool kSigned>
ISADIFF_AVX2 void interleave_rows(const Matrix& weights, int64_t depth, int64_t columns,
                                  const Panels& panels) {
  // Where each eight columns start.
  int16_t* starts[kMaxPackedColumns / 8];
  for (int64_t column = 0; column < columns; column += 8) {
    starts[column / 8] = panels.column_start<int16_t, 2>(column);
  }
  const int64_t stride = weights.row_stride;
  const int64_t width = panels.width;
  const int64_t whole = weights.column_stride == 1 ? columns / 16 * 16 : 0;
  Line even{static_cast<const uint8_t*>(weights.data), weights.column_stride, columns};
  for (int64_t k = 0; k < depth; k += 2, even.data += 2 * stride) {
    const Line odd{even.data + stride, even.stride, k + 1 < depth ? columns : 0};
    const int64_t offset = k * width;
    int64_t column = 0;
    for (; odd.size > 0 && column < whole; column += 16) {
      __builtin_prefetch(even.data + (8 + column / 16 % 2) * stride + column);
      interleave<kSigned>(load_whole(even.data + column), load_whole(odd.data + column),
                          starts[column / 8] + offset, starts[column / 8 + 1] + offset);
    }
    for (; column < columns; column += 16) {
      alignas(32) int16_t unused[16];
      interleave<kSigned>(load_bytes(even, column), load_bytes(odd, column),
                          starts[column / 8] + offset,
                          column + 8 < columns ? starts[column / 8 + 1] + offset : unused);
    }
  }
}

// Stores eight steps of eight columns, given columns i and i + 4 as the halves of `columns[i]`.
template <bool kSigned>
ISADIFF_AVX2 inline void transpose(const __m256i* columns, int16_t* to, int64_t step_size) {
  const __m256i zero = _mm256_setzero_si256();
  const __m256i low01 = _mm256_unpacklo_epi16(columns[0], columns[1]);
  const __m256i low23 = _mm256_unpacklo_epi16(columns[2], columns[3]);
  const __m256i high01 = _mm256_unpackhi_epi16(columns[0], columns[1]);
  const __m256i high23 = _mm256_unpackhi_epi16(columns[2], columns[3]);
  const __m256i two_steps[] = {
      _mm256_unpacklo_epi32(low01, low23), _mm256_unpackhi_epi32(low01, low23),
      _mm256_unpacklo_epi32(high01, high23), _mm256_unpackhi_epi32(high01, high23)};
#pragma GCC unroll 4
  for (const __m256i& bytes : two_steps) {
    const __m256i signs = kSigned ? _mm256_cmpgt_epi8(zero, bytes) : zero;
    store(to, _mm256_unpacklo_epi8(bytes, signs));
    store(to + step_size, _mm256_unpackhi_epi8(bytes, signs));
    to += 2 * step_size;
  }
}

// For weights whose columns are contiguous.
template <bool kSigned>
ISADIFF_AVX2 void transpose_columns(const Matrix& weights, int64_t depth, int64_t columns,
                                    const Panels& panels) {
  const int64_t stride = weights.column_stride;
  const int64_t width = panels.width;
  for (int64_t first = 0; first < columns; first += 8) {
    const uint8_t* from = static_cast<const uint8_t*>(weights.data) + first * stride;
    int16_t* to = panels.column_start<int16_t, 2>(first);
    const int64_t last = columns - 1 - first;
    __m256i halves[4];
    int64_t k = 0;
    for (; last >= 7 && k + 16 <= depth; k += 16) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        halves[i] = _mm256_set_m128i(load_whole(from + (i + 4) * stride + k),
                                     load_whole(from + i * stride + k));
      }
      const uint8_t* ahead = from + (8 + k / 16 % 4 * 2) * stride + k;
      __builtin_prefetch(ahead);
      __builtin_prefetch(ahead + stride);
      transpose<kSigned>(halves, to + k * width, 2 * width);
    }
    for (; k < depth; k += 16) {
      for (int64_t i = 0; i < 4; ++i) {
        halves[i] =
            _mm256_set_m128i(load_bytes({from + std::min(i + 4, last) * stride, 1, depth}, k),
                             load_bytes({from + std::min(i, last) * stride, 1, depth}, k));
      }
      transpose<kSigned>(halves, to + k * width, 2 * width);
    }
  }
}

template <bool kSigned>
void pack_weights(const Matrix& weights, int64_t depth, int64_t columns, const Panels& panels) {
  weights.row_stride == 1 ? transpose_columns<kSigned>(weights, depth, columns, panels)
                          : interleave_rows<kSigned>(weights, depth, columns, panels);
}

}  // namespace

Packer avx2_widening_packer() {
  Packer packer = portable_packer(Packing::s16_pairs);
  packer.pack_src = [](const Matrix& src, int64_t rows, int64_t depth, void* to) {
    (src.element == Element::s8 ? pack_src<true> : pack_src<false>)(src, rows, depth,
                                                                    static_cast<int16_t*>(to));
  };
  packer.pack_weights = [](const Matrix& weights, int64_t depth, int64_t columns,
                           const Panels& panels) {
    (weights.element == Element::s8 ? pack_weights<true> : pack_weights<false>)(weights, depth,
                                                                                columns, panels);
  };
  return packer;
}

}  // namespace isadiff::builtin
