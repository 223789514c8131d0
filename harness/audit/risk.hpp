// Without VNNI, x86 kernels add the products of two neighbouring weights in 16 bits, with
// saturation (vpmaddubsw). Whether that can go wrong depends only on the weights and the largest
// activation.
#pragma once

#include <vector>

#include "harness/audit/pairing.hpp"

namespace isadiff {

struct WeightPair {
  std::array<int64_t, 2> at;   // In Layer::weights.
  std::array<int, 2> weights;  // These and the activation are as the kernel multiplies them.
  int activation;
  int sum;
};

struct Risk {
  Pairing pairing = Pairing::channels;
  int64_t pairs = 0;
  int64_t pairs_at_risk = 0;
  int64_t outputs_at_risk = 0;
  std::vector<WeightPair> worst_pairs{};  // The worst first.
  int64_t worst_output = 0;
  int64_t worst_error = 0;  // What that output can lose; negative if it comes out too high.

  // The rest hold for all pairings that were assessed, so that advice mends them all.
  std::vector<Pairing> overflowing{};
  int safe_activation = 255;  // The largest, unsigned, at which no pair overflows.
  int largest_pair = 0;       // The magnitude of the sum of two weights that overflow.
  // oneDNN halves the weights of a convolution with signed activations, and loses their last bit.
  int64_t odd_weights = 0;

  bool overflows() const { return pairs_at_risk > 0; }
  bool is_safe() const { return !overflows() && odd_weights == 0; }
};

// Without a pairing, it tries each, and shows the first under which the layer overflows.
Risk assess(const Layer& layer, std::optional<Pairing> pairing, size_t pairs_to_list);

// The pairs of one output's filter that can overflow.
std::vector<WeightPair> pairs_at_risk(const Layer& layer, Pairing pairing, int64_t output);

}  // namespace isadiff
