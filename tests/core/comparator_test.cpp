#include "harness/compare/comparator.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "cases/image.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;

Comparator compared(const std::vector<double>& got, const std::vector<double>& expected,
                    const Tolerance& tolerance = {}, DType dtype = DType::f32, Dims dims = {}) {
  if (dims.empty()) dims = {static_cast<int64_t>(got.size())};
  Comparator comparator(dtype, dims, tolerance);
  comparator.add(got.size(), make_values(dtype, got)->data(), make_values(dtype, expected)->data());
  return comparator;
}

TEST(Comparator, MatchesNanAndInfinityOnlyWithThemselves) {
  EXPECT_EQ(compared({-NAN, HUGE_VAL}, {NAN, HUGE_VAL}).verdict(), Verdict::exact);
  const Tolerance loose{.atol = 1e30, .rtol = 1e30, .ulp = 1e30};
  for (const auto& [got, expected] : {std::pair<double, double>{NAN, 1},
                                      {1, NAN},
                                      {HUGE_VAL, 1},
                                      {1, HUGE_VAL},
                                      {-HUGE_VAL, HUGE_VAL}}) {
    EXPECT_EQ(compared({got}, {expected}, loose).verdict(), Verdict::mismatch)
        << got << " " << expected;
    EXPECT_EQ(compared({got}, {expected}).comparison().max_rel_error, HUGE_VAL);
  }
}

TEST(Comparator, MindsTheSignOfZeroOnlyWhenBitExact) {
  EXPECT_EQ(compared({-0.0}, {0}).verdict(), Verdict::within);
  EXPECT_EQ(compared({-0.0}, {0}, {.bit_exact = true}).verdict(), Verdict::mismatch);
}

TEST(Comparator, TakesRelativeErrorAgainstTheMagnitudeExpected) {
  const Comparison comparison = compared({-3, 100}, {-4, 110}).comparison();
  EXPECT_EQ(comparison.max_rel_error, 0.25);
  EXPECT_THAT(comparison.worst.index, ElementsAre(0));
  EXPECT_EQ(comparison.max_abs_error, 10);
  EXPECT_THAT(comparison.worst_abs.index, ElementsAre(1));
}

TEST(Comparator, CountsAnyErrorAtZeroAsAllOfIt) {
  const Comparison comparison = compared({1e-9}, {0}).comparison();
  EXPECT_EQ(comparison.max_rel_error, 1);
  EXPECT_EQ(comparison.passing_rtol, HUGE_VAL);
}

TEST(Comparator, PassesAtTheToleranceThatItNames) {
  const std::vector<double> got{1 + 0x3p-23, -2.5};
  const std::vector<double> expected{1, -2};
  const Comparison comparison = compared(got, expected).comparison();
  EXPECT_EQ(compared(got, expected, {.atol = comparison.passing_atol}).verdict(), Verdict::within);
  EXPECT_EQ(compared(got, expected, {.rtol = comparison.passing_rtol}).verdict(), Verdict::within);
  EXPECT_EQ(compared(got, expected, {.ulp = comparison.passing_ulp}).verdict(), Verdict::within);
  EXPECT_EQ(compared(got, expected, {.ulp = 3}).comparison().mismatches, 1);
  EXPECT_EQ(compared(got, expected, {.ulp = 2}).comparison().mismatches, 2);
}

TEST(Comparator, ToleratesOutliersUpToTheRateAndTheCap) {
  std::vector<double> got(1000, 100);
  got[700] = 50;
  const std::vector<double> expected(1000, 100);
  EXPECT_EQ(compared(got, expected, {.mismatch_rate = 0.001}).verdict(), Verdict::tolerated);
  EXPECT_EQ(compared(got, expected, {.mismatch_rate = 0.001}).comparison().max_rel_error, 0.5);
  EXPECT_EQ(compared(got, expected, {.mismatch_rate = 0.0009}).verdict(), Verdict::mismatch);
  EXPECT_EQ(compared(got, expected, {.mismatch_rate = 0.001, .max_outlier = 0.4}).verdict(),
            Verdict::mismatch);
}

TEST(Comparator, MapsMismatchesAndLimitsSamples) {
  const Comparison comparison =
      compared({0, 0, 1, 0, 0, 1}, std::vector(6, 0.0), {.report_limit = 1}, DType::s8, {2, 3})
          .comparison();
  EXPECT_THAT(comparison.map, ElementsAre("..x", "..x"));
  ASSERT_EQ(comparison.samples.size(), 1U);
  EXPECT_THAT(comparison.samples[0].index, ElementsAre(0, 2));
}

TEST(Comparator, NamesOutputsThatWereNeverWritten) {
  Bytes got(8);
  poison(DType::f32, got);
  Comparator comparator(DType::f32, {2}, {});
  comparator.add(2, got.data(), Bytes(8).data());
  EXPECT_EQ(comparator.comparison().unwritten, 2);
}

}  // namespace
}  // namespace isadiff::test
