#include <gtest/gtest.h>

#include <array>
#include <isadiff/exact_gemm.hpp>
#include <random>
#include <thread>
#include <vector>

namespace isadiff {
namespace {

struct Shape {
  int64_t m, n, k;
};

// Between them they reach each tail, each blocking loop, and the paths for few rows and columns.
constexpr Shape kShapes[] = {{1, 1, 1},   {3, 5, 0},     {0, 4, 3},    {1, 37, 531},
                             {6, 33, 17}, {11, 19, 35},  {70, 3, 21},  {13, 47, 67},
                             {197, 9, 5}, {14, 9, 1031}, {13, 3081, 3}};

template <class T>
class RandomMatrix {
 public:
  RandomMatrix(int64_t rows, int64_t columns, std::mt19937& random)
      : values_(2 * rows * columns + 1) {
    for (T& value : values_) value = static_cast<T>(random());
    const std::array<std::array<int64_t, 2>, 3> strides{
        {{columns, 1}, {1, rows}, {2 * columns, 2}}};
    const auto [row_stride, column_stride] = strides[random() % strides.size()];
    const auto zero_point = static_cast<int32_t>(random() % 2 ? random() % 256 : 0);
    view = {values_.data(), row_stride, column_stride, zero_point};
  }

  int32_t operator()(int64_t row, int64_t column) const {
    return view.data[row * view.row_stride + column * view.column_stride] - view.zero_point;
  }

  Int8Matrix<T> view{};

 private:
  std::vector<T> values_;
};

template <class A, class B>
void expect_plain_loops(unsigned seed) {
  constexpr int32_t kGap = 77;
  std::mt19937 random(seed);
  for (const auto [m, n, k] : kShapes) {
    const RandomMatrix<A> a(m, k, random);
    const RandomMatrix<B> b(k, n, random);
    const int64_t stride = n + 1;
    std::vector<int32_t> expected(m * stride, kGap);
    for (int64_t i = 0; i < m; ++i) {
      for (int64_t j = 0; j < n; ++j) {
        int32_t& sum = expected[i * stride + j] = 0;
        for (int64_t l = 0; l < k; ++l) sum += a(i, l) * b(l, j);
      }
    }
    for (const std::string_view tier : exact_gemm_tiers()) {
      std::vector<int32_t> c(m * stride, kGap);
      exact_gemm(m, n, k, a.view, b.view, c.data(), stride, tier);
      EXPECT_EQ(c, expected) << tier << " " << m << "x" << n << "x" << k << " seed " << seed;
    }
  }
}

TEST(ExactGemm, MatchesPlainLoopsForEverySignAndLayoutOnManyThreads) {
  std::vector<std::jthread> threads;
  for (unsigned seed = 0; seed < 16; seed += 4) {
    threads.emplace_back([seed] {
      expect_plain_loops<uint8_t, int8_t>(seed);
      expect_plain_loops<int8_t, int8_t>(seed + 1);
      expect_plain_loops<uint8_t, uint8_t>(seed + 2);
      expect_plain_loops<int8_t, uint8_t>(seed + 3);
    });
  }
}

TEST(ExactGemm, KeepsEveryBitOfTheLargestSumThatFits) {
  constexpr int64_t kRows = 13, kColumns = 8, kDepth = 65793;
  const std::vector<uint8_t> a(kDepth, 255);
  const std::vector<int8_t> b(kDepth, -128);
  for (const std::string_view tier : exact_gemm_tiers()) {
    std::vector<int32_t> c(kRows * kColumns);
    exact_gemm<uint8_t, int8_t>(kRows, kColumns, kDepth, {a.data(), 0}, {b.data(), 1, 0}, c.data(),
                                kColumns, tier);
    EXPECT_EQ(c, std::vector<int32_t>(c.size(), -2147483520)) << tier;
  }
}

TEST(ExactGemm, RefusesBadArguments) {
  const uint8_t bytes[4] = {};
  const Int8Matrix<uint8_t> matrix{bytes, 2};
  int32_t c[4];
  EXPECT_THROW(exact_gemm(2, 2, -1, matrix, matrix, c, 2), std::invalid_argument);
  EXPECT_THROW(exact_gemm(2, 2, 2, matrix, matrix, c, 1), std::invalid_argument);
  EXPECT_THROW(exact_gemm(2, 2, 2, matrix, matrix, c, 2, "avx3"), std::invalid_argument);
}

}  // namespace
}  // namespace isadiff
