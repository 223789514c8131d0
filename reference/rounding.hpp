// The error that one floating-point operation of a correct kernel can add.
#pragma once

#include <cmath>

#include "reference/model.hpp"

namespace isadiff {

// A bound of infinity says that the result may be anything, even NaN.
inline constexpr double unbounded = HUGE_VAL;

// Kernels compute in f32, or in f64 for f64 data.
struct Rounding {
  Rounding(const Case& c, const Model& model) {
    const DTypeInfo& type = info(c.tensor("src").dtype == DType::f64 ? DType::f64 : DType::f32);
    single = type.size == 4;
    unit = std::ldexp(1.0, -type.precision);
    underflow = type.smallest_normal * (model.flushes_denormals ? 1 : 2 * unit);
    largest = type.highest;
    exact_bound = single ? 0 : -1;
  }

  bool single;
  double unit;       // The relative error of one rounding.
  double underflow;  // The absolute error of one rounding near zero.
  double largest;
  double
      exact_bound;  // Matches no bound for f64. Testing `single` would keep loops from vectorizing.

  // The bound after rounding a result that was within `bound` of `value`. Exact results stay so.
  double after(double value, double bound) const {
    const bool exact = (bound == exact_bound) & (static_cast<float>(value) == value);
    return exact ? 0 : bound + unit * (std::abs(value) + bound) + underflow;
  }
};

}  // namespace isadiff
