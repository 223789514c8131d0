#include "harness/campaign/agreement.hpp"

#include <algorithm>

namespace isadiff {

void LanePairs::add(const std::string& target, const std::string& op, const std::string& a,
                    const std::string& b, bool differ) {
  differ_[{target, op, std::min(a, b), std::max(a, b)}] |= differ;
}

void LanePairs::add(const Agreement& agreement) {
  for (const auto& ours : agreement.classes) {
    for (const auto& theirs : agreement.classes) {
      for (const std::string& a : ours) {
        for (const std::string& b : theirs)
          add(agreement.target, agreement.op, a, b, &ours != &theirs);
      }
    }
  }
}

std::vector<Agreement> LanePairs::agreements(const std::vector<Cell>& cells) const {
  std::vector<Agreement> agreements;
  for (const Cell& cell : cells) {
    if (count_of(cell, is_checked) == 0) continue;
    const std::string& target = cell.lane.target;
    auto agreement = std::ranges::find_if(agreements, [&](const Agreement& other) {
      return other.target == target && other.op == cell.op;
    });
    if (agreement == agreements.end())
      agreement = agreements.insert(agreement, {target, cell.op, {}});

    const std::string name = cell.lane.name();
    const auto agrees = [&](const std::string& other) {
      const auto known =
          differ_.find({target, cell.op, std::min(name, other), std::max(name, other)});
      return other == name || (known != differ_.end() && !known->second);
    };
    auto& classes = agreement->classes;
    auto home = std::ranges::find_if(
        classes, [&](auto& lanes) { return std::ranges::all_of(lanes, agrees); });
    if (home == classes.end()) home = classes.emplace(home);
    if (!std::ranges::contains(*home, name)) home->push_back(name);
  }
  return agreements;
}

}  // namespace isadiff
