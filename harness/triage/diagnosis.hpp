// From a confirmed failure to the existing witness that it reduces to, or to a new one.
#pragma once

#include "harness/triage/reduction.hpp"

namespace isadiff {

struct Diagnosis {
  Failure failure;                 // Shrunk, unless it has a match or could not be.
  const Witness* match = nullptr;  // If set, the rest but `cost` is empty.
  std::optional<Trigger> trigger{};
  std::vector<std::string> irrelevant{};  // Traits that shrinking removed.
  int step_count = 0;
  std::optional<FailureRate> rate{};
  double cost = 0;  // Of all its probes.
};

// The signature of a failure can change while it shrinks, so the bugs are looked up by failure.
using ExistingBugLookup = std::function<ExistingBugs(const Failure&)>;

Diagnosis diagnose_failure(const Failure& failure, const ExistingBugLookup& find_existing_bugs,
                           Checker& checker);

}  // namespace isadiff
