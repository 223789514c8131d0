// A few cases, and what every lane made of them.
#pragma once

#include <deque>

#include "harness/check/checker.hpp"

namespace isadiff {

struct Entry {
  Case c;
  std::string origin;  // "case 17 of seed 1", or a file.
  int64_t index = 0;
  bool traced = false;             // Record what the reference and the kernels reach.
  bool needs_fast_kernel = false;  // Too large for emulators and for fallback implementations.
};

struct Outcome {
  size_t lane;
  const Site* site;  // Null if none of the lane's kernels takes the case.
  Judgement judgement;
};

// A kernel that accepts the case, and is too slow for it.
struct SkippedCheck {
  size_t lane;
  std::string_view reason;
};

struct Row {
  explicit Row(Entry entry)
      : trial(std::move(entry.c), entry.traced),
        origin(std::move(entry.origin)),
        index(entry.index),
        needs_fast_kernel(entry.needs_fast_kernel) {}

  Trial trial;
  std::string origin;
  int64_t index;
  bool needs_fast_kernel;
  std::vector<Outcome> outcomes;  // In the order of the lanes.
  std::vector<SkippedCheck> skipped_checks;
};

class Batch {
 public:
  void add(Entry entry);

  // Runs each case on every kernel of the lane that takes it.
  void run(size_t lane, Checker& checker);

  std::deque<Row>& rows() { return rows_; }
  double cost() const { return cost_; }

 private:
  const std::optional<std::string>& objection(size_t row, const Contract& contract);

  std::deque<Row> rows_;
  std::vector<std::map<const Contract*, std::optional<std::string>>> objections_;
  double cost_ = 0;
};

// Pairs of outcomes that --bit-exact compares: the nth kernel to run the case on one lane of a
// target, with the nth on each later lane.
std::vector<std::pair<const Outcome*, const Outcome*>> comparable_pairs(const Row& row,
                                                                        const Roster& roster);

}  // namespace isadiff
