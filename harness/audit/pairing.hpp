// The ways in which real kernels choose the two products that they add in 16 bits.
#pragma once

#include "harness/audit/layer.hpp"
#include "reference/model.hpp"

namespace isadiff {

// Neighbours are (0,1), (2,3)... of each run of a filter's weights.
enum class Pairing : uint8_t {
  channels,  // A run is the input channels of one tap, as in direct convolution.
  im2col,    // A whole filter, tap after tap, as in a matrix product.
  rows,      // A row of the window.
  columns,   // A whole filter, column after column.
  halves,    // Half of a long filter, as in oneDNN's GEMM.
  gemv,      // As channels, but with signed activations it is the weights that get 128 added.
};
inline constexpr std::array<std::string_view, 6> pairing_names{"channels", "im2col", "rows",
                                                               "columns",  "halves", "gemv"};

// Such as "after im2col".
std::string_view words_for(Pairing pairing);

// Those that a real kernel may use for this layer, without most that repeat an earlier one.
std::vector<Pairing> pairings_of(const Layer& layer);

// The reference's model of a kernel that pairs so.
Model saturating_model(const Layer& layer, Pairing pairing);

// Places within a filter: all of them tap after tap, and those with a neighbour side by side.
Dims places_by_tap(const Layer& layer);
Dims paired_places(const Layer& layer, Pairing pairing);

}  // namespace isadiff
