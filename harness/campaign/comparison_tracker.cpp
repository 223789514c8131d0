#include "harness/campaign/comparison_tracker.hpp"

#include <fmt/core.h>

namespace isadiff {
namespace {

// Indexed by Stability.
constexpr std::array<std::string_view, stability_names.size()> missing_variant_causes{
    "no passing case was accepted again",
    "no kernel accepted a passing case with another thread count",
    "no kernel accepted a passing case with another alignment",
    "no kernel accepted a passing case with a smaller batch"};

}  // namespace

void ComparisonTracker::add(const Row& row) {
  if (!bit_exact_ && stabilities_.empty()) return;
  const auto get_state = [&](const Outcome& outcome) -> TargetState& {
    return states_by_target_[roster_.seats()[outcome.lane].lane.target];
  };
  for (const Outcome& outcome : row.outcomes) {
    if (!is_checked(outcome.judgement.verdict)) continue;
    get_state(outcome).compared_stabilities |= outcome.judgement.compared_stabilities;
  }
  for (const auto& [a, b] : comparable_pairs(row, roster_)) {
    if (!is_defect(a->judgement.verdict) && !is_defect(b->judgement.verdict))
      get_state(*a).has_compared_tiers = true;
  }
}

std::vector<std::string> ComparisonTracker::get_unchecked_reasons() const {
  std::vector<std::string> reasons;
  for (const auto& [target, state] : states_by_target_) {
    if (bit_exact_ && !state.has_compared_tiers) {
      reasons.push_back(fmt::format(
          "--bit-exact compared nothing on {}: no case gave outputs without a defect on two tiers",
          target));
    }
    for (const Stability stability : stabilities_) {
      const auto index = std::to_underlying(stability);
      if ((state.compared_stabilities >> index & 1) != 0) continue;
      reasons.push_back(fmt::format("--stable {} compared nothing on {}: {}",
                                    stability_names[index], target, missing_variant_causes[index]));
    }
  }
  return reasons;
}

}  // namespace isadiff
