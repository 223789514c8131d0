// The sums of products of a contraction, before scales, bias and the rest.
#pragma once

#include <optional>

#include "reference/grain.hpp"
#include "reference/lowering.hpp"
#include "reference/model.hpp"

namespace isadiff {

// oneDNN's GEMM cuts longer sums in two; see Model::pairs_restart.
inline constexpr size_t longest_uncut_sum = 256;

// The terms of a sum, given tap by tap, with neighbours side by side. Leaves out those that have no
// neighbour, and so cannot overflow.
Dims paired_terms(Dims terms, int64_t channels, int64_t taps_in_a_row, const Model& model);

// Zero points are taken off both factors. Scales of weights are applied if src is a float.
class Sums {
 public:
  Sums(const Case& c, const Lowering& lowering, const Model& model);

  // Covers every partial sum, also of a kernel that takes the zero points off afterwards.
  Grain grain() const { return grain_; }

  std::vector<double> values(SumsCache* cache) const;
  std::vector<double> absolute_values() const;

 private:
  const Case& case_;
  const Lowering& lowering_;
  const Model& model_;
  Grain grain_;
  bool exact_in_floats_ = false;
};

// Two neighbouring products, as the multiplier sees them.
struct Pair {
  std::array<int, 2> src;
  std::array<int, 2> weights;
  int sum() const { return src[0] * weights[0] + src[1] * weights[1]; }
};

// The pair of this output that is furthest outside 16 bits, if any is.
std::optional<Pair> find_overflowing_pair(const Case& c, const Lowering& lowering,
                                          const Model& model, int64_t output);

}  // namespace isadiff
