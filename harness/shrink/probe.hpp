// Runs variants of a failing case within a budget, and caches their results.
#pragma once

#include <functional>
#include <unordered_map>

#include "cases/case.hpp"

namespace isadiff {

enum class ProbeResult : uint8_t {
  fails,  // With the signature of the failure under investigation.
  passes,
  fails_otherwise,   // The same implementation has a defect with another symptom.
  passes_elsewhere,  // In another implementation.
  unknown,           // Unsupported, failing in another implementation, or over the budget.
};

// Costs are in multiply-adds rather than seconds, so that results do not depend on the machine.
struct ProbeBudget {
  static constexpr double call_cost = 0x1p20;

  double total_cost = 0x1p34;
  double slowdown = 1;      // Multiplies the work of each case.
  double failure_cost = 0;  // Added for each run that fails, as for a hang.
  double startup_cost = 0;  // Added for each run.
  double seconds = 60;      // Limits a kernel that is far slower than its cost suggests.
};

class Probe {
 public:
  using Run = std::function<ProbeResult(const Case&)>;

  explicit Probe(Run run, ProbeBudget budget = {});

  ProbeResult operator()(const Case& c);
  bool is_exhausted() const;
  double get_spent_cost() const { return spent_cost_; }

 private:
  Run run_;
  ProbeBudget budget_;
  double deadline_;
  double spent_cost_ = 0;
  std::unordered_map<uint64_t, ProbeResult> results_;
};

double estimate_probe_work(const Case& c);

// Covers all that a kernel receives, and so not the note. Saving and loading preserves it.
uint64_t hash_case(const Case& c);

}  // namespace isadiff
