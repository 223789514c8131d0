// Running error analysis: arithmetic on true values that carries along how far a kernel may be off.
#pragma once

#include <array>
#include <bit>

#include "reference/rounding.hpp"

namespace isadiff {

// Work on this many elements at a time stays in the first-level cache.
inline constexpr int64_t chunk_size = 512;
using Chunk = std::array<double, chunk_size>;

struct Bounded {
  double value = 0;
  double bound = 0;

  double magnitude() const { return std::abs(value) + bound; }
};

// Unlike std::min and std::max these vectorize. They give `b` if either is NaN.
inline double lesser(double a, double b) { return a < b ? a : b; }
inline double greater(double a, double b) { return a > b ? a : b; }

// An upper limit on e^x - 1.
inline double growth(double x) { return x <= 1 ? x + x * x : unbounded; }

inline double power_of_two_below(double magnitude) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) & 0x7ff0000000000000);
}

inline double f32_ulp(double value) {
  return power_of_two_below(lesser(greater(std::abs(value), 0x1p-126), 0x1p127)) * 0x1p-23;
}

// What a result can lose by being denormal in f32. One that cannot be denormal is never flushed.
inline double underflow_of(const Rounding& rounding, Bounded x) {
  return std::abs(x.value) - x.bound < 0x1p-126 ? rounding.underflow : 0;
}

// Zero times infinity is taken as no error: infinite values have to be matched.
inline double scaled_bound(double bound, double factor) { return bound == 0 ? 0 : bound * factor; }

inline Bounded rounded(const Rounding& rounding, double value, double bound) {
  const double of_special = bound == unbounded ? unbounded : 0;
  return {value, of_special + (std::abs(value) < HUGE_VAL ? rounding.after(value, bound) : 0)};
}

// For a result that is computed on with: once it has left the range of floats, it does not come
// back in the kernel, as it can here.
inline Bounded unless_overflowed(const Rounding& rounding, Bounded x) {
  const double magnitude = std::abs(x.value) < HUGE_VAL ? x.magnitude() : 0;
  return {x.value, magnitude > rounding.largest ? unbounded : x.bound};
}

inline Bounded add(const Rounding& rounding, Bounded a, Bounded b) {
  return rounded(rounding, a.value + b.value, a.bound + b.bound);
}

inline Bounded multiply(const Rounding& rounding, Bounded a, Bounded b) {
  return rounded(rounding, a.value * b.value,
                 scaled_bound(a.bound, b.magnitude()) + scaled_bound(b.bound, std::abs(a.value)));
}

// The bound as Output takes it: one that became NaN on the way limits nothing.
inline double settled(double bound) { return std::isnan(bound) ? unbounded : bound; }

}  // namespace isadiff
