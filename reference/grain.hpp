// Proves that a computation is exact in floats, whatever the order of its sums.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "cases/tensor.hpp"

namespace isadiff {

// Of some numbers: none is larger than `largest`, and all are multiples of `quantum`.
struct Grain {
  double largest = 0;
  double quantum = HUGE_VAL;

  // If this holds for a sum of absolute values, it holds for every partial sum.
  bool fits(DType dtype) const {
    const DTypeInfo& type = info(dtype);
    return largest == 0 || (largest <= std::ldexp(quantum, type.precision) &&
                            largest <= type.highest && quantum >= type.smallest_normal);
  }
};

inline Grain operator+(Grain a, Grain b) {
  return {a.largest + b.largest, std::min(a.quantum, b.quantum)};
}

inline Grain operator*(Grain a, Grain b) {
  return {std::max(a.largest * b.largest, a.largest > 0 && b.largest > 0 ? 0x1p-1074 : 0),
          a.quantum * b.quantum};
}

// These pass over values that are not finite, which decide their outputs alone.
Grain grain_of(std::span<const double> values);
Grain grain_of(const Tensor& tensor);
inline Grain grain_of(double value) { return grain_of(std::span(&value, 1)); }

}  // namespace isadiff
