// How much work a job sends at a time, and to which lanes. It never changes what a case is.
#pragma once

#include "harness/check/roster.hpp"

namespace isadiff {

class Pacing {
 public:
  // In a run against the clock, emulated lanes together get as much time as the native ones, and
  // so see only some of the cases. Otherwise every lane sees them all.
  Pacing(const Roster& roster, bool against_the_clock);

  // Large enough to hide the round trip, and small enough for a run to stop promptly.
  size_t batch_size();

  std::vector<size_t> lanes_to_run() const;
  void record(size_t lane, double seconds);

 private:
  const Roster& roster_;
  bool against_the_clock_;
  std::vector<double> seconds_;
  double slowest_in_batch_ = 0;
  size_t batch_size_ = 1;
};

}  // namespace isadiff
