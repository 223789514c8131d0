// Elementary functions in double that owe nothing to libm, and have no branches, so that loops over
// them vectorize. Their relative error is below 2^-36: a 4096th of an ulp of f32.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace isadiff::elementary {

// The constant term comes first. Even and odd terms are two chains, which run side by side.
template <size_t Count>
double polynomial(const std::array<double, Count>& coefficients, double x) {
  static_assert(Count % 2 == 0);
  const double square = x * x;
  double even = coefficients[Count - 2];
  double odd = coefficients[Count - 1];
#pragma GCC unroll 16
  for (size_t i = Count - 2; i > 0; i -= 2) {
    even = even * square + coefficients[i - 2];
    odd = odd * square + coefficients[i - 1];
  }
  return even + odd * x;
}

// e^x = power * (1 + rest), where power is a power of two. x is held to -700..700.
struct Exponential {
  explicit Exponential(double x) {
    constexpr std::array taylor{1.0,       1.0 / 2,    1.0 / 6,     1.0 / 24,     1.0 / 120,
                                1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800};
    // Adding this rounds to an integer, and leaves that in the low bits as a biased exponent.
    constexpr double rounder = 0x1.8p52 + 1023;
    x = x < -limit ? -limit : x;
    x = x > limit ? limit : x;
    const double shifted = x * std::numbers::log2e + rounder;
    const double reduced = x - (shifted - rounder) * std::numbers::ln2;
    power = std::bit_cast<double>(std::bit_cast<uint64_t>(shifted) << 52);
    rest = reduced * polynomial(taylor, reduced);
  }

  static constexpr double limit = 700;
  double power;
  double rest;
};

inline double exp(double x) {
  const Exponential e(x);
  return x < -Exponential::limit ? 0 : e.power + e.power * e.rest;
}

inline double expm1(double x) {
  const Exponential e(x);
  return (e.power - 1) + e.power * e.rest;
}

// x is not a denormal of double.
inline double log(double x) {
  constexpr std::array atanh_series{2.0,     2.0 / 3,  2.0 / 5,  2.0 / 7,
                                    2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15};
  constexpr auto one = std::bit_cast<uint64_t>(1.0);
  constexpr auto root_of_half = std::bit_cast<uint64_t>(std::numbers::sqrt2 / 2);
  // x = 2^exponent * mantissa, with the mantissa within a factor of sqrt(2) of 1.
  const auto bits = std::bit_cast<uint64_t>(x);
  const uint64_t biased = (bits + (one - root_of_half)) >> 52;
  const auto mantissa = std::bit_cast<double>(bits - (biased << 52) + one);
  const double exponent =
      std::bit_cast<double>(std::bit_cast<uint64_t>(0x1p52) | biased) - (0x1p52 + 1023);
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double result = exponent * std::numbers::ln2 + ratio * polynomial(atanh_series, ratio * ratio);
  result = x < HUGE_VAL ? result : x;
  result = x == 0 ? -HUGE_VAL : result;
  return x < 0 ? NAN : result;
}

inline double tanh(double x) {
  const double e = expm1(2 * x);
  return e / (e + 2);
}

inline double logistic(double x) { return 1 / (1 + exp(-x)); }

// (1 + erf(x / sqrt(2))) / 2, without the cancellation.
inline double normal_distribution(double x) {
  // (z + 3) * e^(z^2) * erfc(z) in t = (z - 3) / (z + 3), interpolated at Chebyshev nodes.
  constexpr std::array scaled_erfc{
      1.0740069070886,       -0.883394453169642,    0.59022835706223,     -0.310467261931416,
      0.119527762408475,     -0.0268272338470953,   -0.00121242821707273, 0.00303405414462669,
      -0.000548249474526218, -0.000276737218714216, 0.000107384885047709, 3.02779391548016e-05,
      -1.71639675048828e-05, -4.53520661380935e-06, 2.4508557198857e-06,  7.67730865744751e-07,
      -2.2886731838096e-07,  -8.66674175388956e-08};
  const double z = std::abs(x) * (std::numbers::sqrt2 / 2);
  const double reciprocal = 1 / (z + 3);
  const double tail = polynomial(scaled_erfc, 1 - 6 * reciprocal) * reciprocal * exp(-z * z) / 2;
  return x < 0 ? tail : 1 - tail;
}

}  // namespace isadiff::elementary
