#pragma once

#include <arm_neon.h>

#include <cstring>

#include "arm/tiles.hpp"

namespace isadiff::builtin {

// A tile of four vectors a row. `Step` has the type Vector, the number kGroup of elements in a
// step, and add(sums of one row, that row's src, weights), which takes one step.
template <class Shape, class Step>
struct NeonTile : Shape {
  using Packed = typename Shape::Packed;

  static void multiply(const Packed* src, const Packed* weights, int64_t steps,
                       typename Shape::Sums& sums) {
    typename Step::Vector vectors[Shape::kRows][4] = {};
    for (; steps > 0; --steps, src += Step::kGroup, weights += Step::kGroup * Shape::kColumns) {
      for (int row = 0; row < Shape::kRows; ++row) {
        Step::add(vectors[row], src + row * Shape::kSrcStride, weights);
      }
    }
    std::memcpy(sums, vectors, sizeof sums);
  }
};

}  // namespace isadiff::builtin
