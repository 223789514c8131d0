#include "x86/avx2_unpacked.hpp"

#include "x86/avx2_bytes.hpp"

namespace isadiff::builtin {
namespace {

constexpr int kMaxRows = 6;
constexpr int64_t kSrcStride = kSrcRowBytes / sizeof(int16_t);

// Up to kMaxRows rows of a strip, over part of its depth and width.
struct Piece {
  const int16_t* src;
  const uint8_t* weights;
  int64_t weights_stride;  // The one that is not 1.
  int32_t* sums;
  int64_t sums_stride;
  int64_t depth;
  int64_t columns;
  bool accumulate;
};

ISADIFF_AVX2 inline void add_products(__m256i& sum, __m256i src, __m256i weights) {
  sum = _mm256_add_epi32(sum, _mm256_madd_epi16(src, weights));
}

// For contiguous rows of weights: sixteen columns at a time, interleaved on the way.
template <bool kSigned, int kRows>
ISADIFF_AVX2 void along_rows(Piece piece) {
  for (int64_t column = 0; column < piece.columns; column += 16) {
    const auto place = [&](int i) {
      return reinterpret_cast<__m256i*>(piece.sums + i / 2 * piece.sums_stride + column) + i % 2;
    };
    __m256i sums[2 * kRows];
#pragma GCC unroll 12
    for (int i = 0; i < 2 * kRows; ++i) {
      sums[i] = piece.accumulate ? _mm256_loadu_si256(place(i)) : _mm256_setzero_si256();
    }
    for (int64_t k = 0; k < piece.depth; k += 2) {
      const uint8_t* from = piece.weights + k * piece.weights_stride + column;
      __builtin_prefetch(from + column / 16 % 2 * piece.weights_stride + 128);
      const __m128i even = load_whole(from);
      // Past the last row, src is zero and any weights will do.
      const __m128i odd = load_whole(k + 1 < piece.depth ? from + piece.weights_stride : from);
      const __m256i low = widen<kSigned>(_mm_unpacklo_epi8(even, odd));
      const __m256i high = widen<kSigned>(_mm_unpackhi_epi8(even, odd));
#pragma GCC unroll 6
      for (int row = 0; row < kRows; ++row) {
        const __m256i pair =
            _mm256_broadcastd_epi32(_mm_loadu_si32(piece.src + row * kSrcStride + k));
        add_products(sums[2 * row], pair, low);
        add_products(sums[2 * row + 1], pair, high);
      }
    }
#pragma GCC unroll 12
    for (int i = 0; i < 2 * kRows; ++i) _mm256_storeu_si256(place(i), sums[i]);
  }
}

template <bool kSigned, int kRows>
ISADIFF_AVX2 inline void add_dots(__m256i* sums, const int16_t* src, __m128i left, __m128i right) {
#pragma GCC unroll 6
  for (int row = 0; row < kRows; ++row) {
    const __m256i words =
        _mm256_load_si256(reinterpret_cast<const __m256i*>(src + row * kSrcStride));
    add_products(sums[2 * row], words, widen<kSigned>(left));
    add_products(sums[2 * row + 1], words, widen<kSigned>(right));
  }
}

// For contiguous columns of weights: dot products, two columns at a time.
template <bool kSigned, int kRows>
ISADIFF_AVX2 void along_columns(Piece piece) {
  for (int64_t column = 0; column < piece.columns; column += 2) {
    const Line left{piece.weights + column * piece.weights_stride, 1, piece.depth};
    const Line right{left.data + piece.weights_stride, 1, piece.depth};
    __m256i sums[2 * kRows] = {};
    if (const int64_t rest = piece.depth % 16; rest > 0) {
      const int64_t last = piece.depth - rest;
      add_dots<kSigned, kRows>(sums, piece.src + last, load_bytes(left, last),
                               load_bytes(right, last));
    }
    for (int64_t k = 0; k + 16 <= piece.depth; k += 16) {
      __builtin_prefetch(left.data + (4 + k / 16 % 2) * piece.weights_stride + k);
      add_dots<kSigned, kRows>(sums, piece.src + k, load_whole(left.data + k),
                               load_whole(right.data + k));
    }
#pragma GCC unroll 6
    for (int row = 0; row < kRows; ++row) {
      const __m256i fours =
          _mm256_add_epi32(_mm256_unpacklo_epi32(sums[2 * row], sums[2 * row + 1]),
                           _mm256_unpackhi_epi32(sums[2 * row], sums[2 * row + 1]));
      const __m128i twos =
          _mm_add_epi32(_mm256_castsi256_si128(fours), _mm256_extracti128_si256(fours, 1));
      __m128i totals = _mm_add_epi32(twos, _mm_unpackhi_epi64(twos, twos));
      int32_t* to = piece.sums + row * piece.sums_stride + column;
      if (piece.accumulate) totals = _mm_add_epi32(totals, _mm_loadu_si64(to));
      _mm_storeu_si64(to, totals);
    }
  }
}

template <bool kSigned, int kRows = kMaxRows>
void run_piece(const Piece& piece, int64_t rows, bool rows_are_contiguous) {
  if constexpr (kRows > 1) {
    if (rows < kRows) return run_piece<kSigned, kRows - 1>(piece, rows, rows_are_contiguous);
  }
  rows_are_contiguous ? along_rows<kSigned, kRows>(piece) : along_columns<kSigned, kRows>(piece);
}

}  // namespace

int64_t run_avx2_unpacked(const Strip& strip, const Matrix& weights, int64_t depth) {
  const bool by_rows = weights.column_stride == 1;
  if (!by_rows && weights.row_stride != 1) return 0;
  if (strip.rows > (by_rows ? kMaxRows : 2 * kMaxRows)) return 0;
  const int64_t columns = by_rows ? strip.columns / 16 * 16 : strip.columns / 2 * 2;
  // A piece's weights must stay in L1, where rows a multiple of 2 KiB apart share few sets.
  const int64_t piece_depth = !by_rows ? depth : weights.row_stride % 2048 == 0 ? 8 : 16;
  const int64_t piece_columns = by_rows ? 1024 : 16;
  const int64_t piece_rows = divide_up(strip.rows, divide_up(strip.rows, kMaxRows));
  const auto run = weights.element == Element::s8 ? run_piece<true> : run_piece<false>;
  for (int64_t column = 0; column < columns; column += piece_columns) {
    for (int64_t k = 0; k < depth; k += piece_depth) {
      for (int64_t row = 0; row < strip.rows; row += piece_rows) {
        run({static_cast<const int16_t*>(strip.src) + row * kSrcStride + k,
             static_cast<const uint8_t*>(weights.from(k, column).data),
             by_rows ? weights.row_stride : weights.column_stride,
             static_cast<int32_t*>(strip.sums) + row * strip.sums_stride + column,
             strip.sums_stride, std::min(piece_depth, depth - k),
             std::min(piece_columns, columns - column), strip.accumulate || k > 0},
            std::min(piece_rows, strip.rows - row), by_rows);
      }
    }
  }
  return columns;
}

}  // namespace isadiff::builtin
