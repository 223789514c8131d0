// Every contraction is a series of matrix products whose elements are found through tables.
#pragma once

#include <vector>

#include "cases/layout.hpp"

namespace isadiff {

// Element (i, k) of a factor lies at base + outer[i] + depth[k].
struct FactorIndex {
  Dims bases;  // One for each product of the series.
  Dims outer;
  Dims depth;
};

// The outputs come in the order product, row, column.
struct Lowering {
  FactorIndex src;
  FactorIndex weights;
  bool src_has_rows = true;  // Else weights has them, and src has the columns.
  int64_t channels = 0;      // The depth is made of runs of this many input channels.
  int64_t taps_in_a_row = 1;
  // If these are given, src's index is into a copy of those dims, with zeros around the values.
  Dims padded_src_dims{};
  int64_t padded_src_origin = 0;
  // The dims of the weights' scales, as a side operand of dst, if they are not its own.
  Dims weights_scales_dims{};
  double alpha = 1;
  double beta = 0;
};

// The offsets of a grid of `counts` points that lie `steps` apart, in row-major order.
Dims grid_offsets(const Dims& counts, const Dims& steps);

}  // namespace isadiff
