// Joins the reports of shards, tiers and machines into the one that a single run would have made.
#pragma once

#include "harness/merge/saved_report.hpp"

namespace isadiff {

struct Merged {
  Result
      result;  // Without findings: they are below, and still refer to the folders they came from.
  std::vector<SavedFinding> findings;
};

// Throws away nothing but the counts of a report that repeats another.
Merged merge_reports(const std::vector<SavedReport>& reports);

}  // namespace isadiff
