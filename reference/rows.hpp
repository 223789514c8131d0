// Walks the src of an op whose dst has the same shape, and hands the results to Output.
#pragma once

#include <array>
#include <functional>
#include <span>

#include "reference/rounding.hpp"

namespace isadiff {

// Replaces values of src by results, and sets their bounds. `begin` is the index of the first.
using RunFunction =
    std::function<void(int64_t begin, std::span<double> values, std::span<double> bounds)>;
using RowFunction = std::function<void(std::span<double> values, std::span<double> bounds)>;

// Each run is a whole number of `multiple` elements.
Expected map_runs(const Case& c, const Model& model, int64_t multiple, const RunFunction& function);

// Each row lies along `axis`, and is not empty. Its results are then multiplied by src_scales.
Expected map_rows(const Case& c, const Model& model, size_t axis, const RowFunction& function);

// Folds term(0) to term(count - 1) in several lanes, which lets the loop vectorize.
template <class Term, class Combine>
double fold(size_t count, double start, const Term& term, const Combine& combine) {
  constexpr size_t width = 16;
  double all = start;
  size_t i = 0;
  if (count >= width) {
    std::array<double, width> lanes;
    lanes.fill(start);
    for (; i + width <= count; i += width) {
#pragma GCC unroll 1
      for (size_t lane = 0; lane < width; ++lane)
        lanes[lane] = combine(lanes[lane], term(i + lane));
    }
    for (const double lane : lanes) all = combine(all, lane);
  }
  for (; i < count; ++i) all = combine(all, term(i));
  return all;
}

template <class Term>
double sum_of(size_t count, const Term& term) {
  return fold(count, 0, term, std::plus());
}

}  // namespace isadiff
