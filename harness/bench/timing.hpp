// Checks one case on every native kernel that takes it, and times those that get it right.
#pragma once

#include <optional>

#include "harness/check/roster.hpp"
#include "harness/check/trial.hpp"

namespace isadiff {

struct Timing {
  const Site* site;
  Judgement judgement;
  // The best CPU time of one call. Only for a pass, or for wrong values that a model explains.
  std::optional<double> seconds;
};

class Bench {
 public:
  // Refuses an emulated tier that was asked for by name. Other lanes that do not run natively get
  // an obstacle in `roster`.
  explicit Bench(Roster& roster);

  // Spends about `seconds` on each kernel.
  std::vector<Timing> time(const Case& c, double seconds);

 private:
  Reply call(const Site& site, const Trial& trial, int repeats, double seconds);

  Roster& roster_;
  std::vector<std::unique_ptr<Worker>> workers_;  // By lane.
};

}  // namespace isadiff
