#include "harness/audit/risk.hpp"

#include <algorithm>

namespace isadiff {
namespace {

// Holds one filter at a time, with neighbours side by side.
class Filter {
 public:
  Filter(const Layer& layer, Pairing pairing)
      : layer_(layer), offsets_(paired_places(layer, pairing)) {
    const ActivationRange range = layer.range();
    activation_ = range.high + range.shift();
    if (!saturating_model(layer, pairing).shifts_weights) return;
    weight_shift_ = range.shift();
    activation_ = -range.low > range.high ? range.low : range.high;
  }

  int64_t pair_count() const { return offsets_.size() / 2; }

  // One product always fits, so only weights of one sign overflow, at the largest activation.
  template <class Visit>
  void for_each_overflow(int64_t output, const Visit& visit) const {
    const int64_t first = output * layer_.inputs() * layer_.taps();
    const auto* weights = reinterpret_cast<const int8_t*>(&layer_.weights[first]);
    for (size_t index = 0; index < offsets_.size(); index += 2) {
      const int64_t a = offsets_[index];
      const int64_t b = offsets_[index + 1];
      const std::array pair{weights[a] + weight_shift_, weights[b] + weight_shift_};
      const int sum = (pair[0] + pair[1]) * activation_;
      if (sum < INT16_MIN || sum > INT16_MAX)
        visit(WeightPair{{first + a, first + b}, pair, activation_, sum});
    }
  }

 private:
  const Layer& layer_;
  Dims offsets_;
  int activation_ = 0;
  int weight_shift_ = 0;
};

void keep_if_among_worst(const WeightPair& pair, size_t most, std::vector<WeightPair>& worst) {
  const auto is_worse = [](const WeightPair& a, const WeightPair& b) {
    return std::abs(a.sum) > std::abs(b.sum);
  };
  if (worst.size() == most && !is_worse(pair, worst.back())) return;
  worst.insert(std::ranges::upper_bound(worst, pair, is_worse), pair);
  if (worst.size() > most) worst.pop_back();
}

Risk assess_pairs(const Layer& layer, Pairing pairing, size_t pairs_to_list) {
  const Filter filter(layer, pairing);
  Risk risk{.pairing = pairing, .pairs = filter.pair_count() * layer.outputs()};
  int most_positive = 1;
  int most_negative = -1;
  for (int64_t output = 0; output < layer.outputs(); ++output) {
    // Pairs have inputs of their own, so all that err in one direction can do so at once.
    std::array<int64_t, 2> losses{};
    filter.for_each_overflow(output, [&](const WeightPair& pair) {
      ++risk.pairs_at_risk;
      losses[pair.sum < 0] += pair.sum - std::clamp<int>(pair.sum, INT16_MIN, INT16_MAX);
      most_positive = std::max(most_positive, pair.weights[0] + pair.weights[1]);
      most_negative = std::min(most_negative, pair.weights[0] + pair.weights[1]);
      keep_if_among_worst(pair, std::max<size_t>(pairs_to_list, 1), risk.worst_pairs);
    });
    risk.outputs_at_risk += losses[0] != 0 || losses[1] != 0;
    for (const int64_t loss : losses) {
      if (std::abs(loss) <= std::abs(risk.worst_error)) continue;
      risk.worst_error = loss;
      risk.worst_output = output;
    }
  }
  risk.safe_activation = std::min({255, INT16_MAX / most_positive, INT16_MIN / most_negative});
  // With shifted weights, the bound is on the signed activations, in both directions.
  if (risk.overflows() && saturating_model(layer, pairing).shifts_weights)
    risk.safe_activation += layer.range().shift();
  risk.largest_pair = risk.overflows() ? std::max(most_positive, -most_negative) : 0;
  return risk;
}

}  // namespace

Risk assess(const Layer& layer, std::optional<Pairing> pairing, size_t pairs_to_list) {
  if (layer.float_activations || layer.weights.empty()) return {};
  Risk risk;
  for (const Pairing tried : pairing ? std::vector{*pairing} : pairings_of(layer)) {
    const Risk found = assess_pairs(layer, tried, pairs_to_list);
    if (!risk.overflows() && (found.overflows() || risk.pairs == 0)) risk = found;
    if (found.overflows()) risk.overflowing.push_back(tried);
    risk.safe_activation = std::min(risk.safe_activation, found.safe_activation);
    risk.largest_pair = std::max(risk.largest_pair, found.largest_pair);
  }
  if (layer.is_convolution() && layer.range().dtype() == DType::s8) {
    risk.odd_weights = std::ranges::count_if(
        layer.weights, [](std::byte weight) { return static_cast<int>(weight) & 1; });
  }
  return risk;
}

std::vector<WeightPair> pairs_at_risk(const Layer& layer, Pairing pairing, int64_t output) {
  std::vector<WeightPair> pairs;
  Filter(layer, pairing).for_each_overflow(output, [&](const WeightPair& pair) {
    pairs.push_back(pair);
  });
  return pairs;
}

}  // namespace isadiff
