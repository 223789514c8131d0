#include "harness/explore/corpus.hpp"

#include <algorithm>
#include <bit>
#include <queue>

#include "cases/shape_classes.hpp"

namespace isadiff {
namespace {

uint64_t feature_named(const std::string& name) { return checksum(std::as_bytes(std::span(name))); }

void add_reached(const Trace* trace, uint64_t first, std::vector<uint64_t>& features) {
  for (size_t word = 0; trace && word < trace->reached.size(); ++word) {
    for (uint64_t bits = trace->reached[word]; bits != 0; bits &= bits - 1) {
      features.push_back(first + word * 64 + std::countr_zero(bits));
    }
  }
}

}  // namespace

std::vector<uint64_t> features_of(const Row& row, const Roster& roster, bool shapes_count) {
  const Case& c = row.trial.subject();
  std::vector<uint64_t> features;
  add_reached(row.trial.reference_trace(), 0, features);
  const auto classes = shapes_count ? shape_classes_of(c) : std::vector<std::string>();
  for (const Outcome& outcome : row.outcomes) {
    const Judgement& judgement = outcome.judgement;
    if (!is_checked(judgement.verdict)) continue;
    const std::string& target = roster.seats()[outcome.lane].lane.target;
    add_reached(judgement.trace.get(), feature_named(target), features);
    const uint64_t code =
        feature_named(target + std::string(c.op->name) + judgement.implementation);
    features.push_back(code + feature_named(judgement.advice) +
                       static_cast<uint64_t>(judgement.verdict));
    for (const std::string& shape_class : classes)
      features.push_back(code ^ feature_named(shape_class));
  }
  std::ranges::sort(features);
  features.erase(std::unique(features.begin(), features.end()), features.end());
  return features;
}

bool Corpus::offer(const Case& c, std::vector<uint64_t> features) {
  const size_t before = seen_.size();
  seen_.insert(features.begin(), features.end());
  if (seen_.size() > before) members_.push_back({c, std::move(features)});
  return seen_.size() > before;
}

std::vector<Case> Corpus::minimized() const {
  std::unordered_set<uint64_t> missing = seen_;
  // What a case adds only ever falls, so its last count is a bound, and few need recounting.
  std::priority_queue<std::pair<size_t, size_t>> by_gain;
  for (size_t index = 0; index < members_.size(); ++index)
    by_gain.emplace(members_[index].features.size(), index);
  std::vector<Case> chosen;
  while (!missing.empty()) {
    const auto [bound, index] = by_gain.top();
    by_gain.pop();
    const Member& member = members_[index];
    const size_t gain = std::ranges::count_if(
        member.features, [&](uint64_t feature) { return missing.contains(feature); });
    if (gain < bound) {
      by_gain.emplace(gain, index);
      continue;
    }
    chosen.push_back(member.c);
    for (const uint64_t feature : member.features) missing.erase(feature);
  }
  return chosen;
}

}  // namespace isadiff
