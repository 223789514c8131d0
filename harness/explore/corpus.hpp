// The cases that reached something new.
#pragma once

#include <unordered_set>

#include "harness/campaign/batch.hpp"

namespace isadiff {

// Edges of the reference and of instrumented plugins; and for any library, each verdict and
// piece of advice that an implementation got and, if `shapes_count`, each shape class that it ran.
std::vector<uint64_t> features_of(const Row& row, const Roster& roster, bool shapes_count);

class Corpus {
 public:
  // Keeps the case if it has a feature that none before it had.
  bool offer(const Case& c, std::vector<uint64_t> features);

  size_t size() const { return members_.size(); }
  const Case& operator[](size_t index) const { return members_[index].c; }
  size_t feature_count() const { return seen_.size(); }

  // A few cases that together have every feature: greedily, the one that adds most comes next.
  std::vector<Case> minimized() const;

 private:
  struct Member {
    Case c;
    std::vector<uint64_t> features;
  };
  std::vector<Member> members_;
  std::unordered_set<uint64_t> seen_;
};

}  // namespace isadiff
