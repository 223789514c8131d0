// Runs other cases on the kernel where a failure occurred, and compares the result with it.
#pragma once

#include "harness/shrink/probe.hpp"
#include "harness/triage/failure.hpp"

namespace isadiff {

class Reproducer {
 public:
  // It refers to `failure`.
  Reproducer(const Failure& failure, Checker& checker);

  // With `fresh`, and for a case with earlier calls, it uses a process that has made no call yet.
  Judgement run(const Case& c, bool fresh) const;
  bool has_same_signature(const Judgement& judgement) const;
  ProbeResult classify(const Judgement& judgement) const;

  // A case fails if any of `attempt_count` runs does.
  Probe make_probe(bool fresh, int attempt_count, double total_cost) const;

  // Fewer than `max_count` where runs of `c` are expensive, but at least 2.
  int get_affordable_run_count(const Case& c, int max_count) const;

  // Runs `c` in fresh processes until it fails with the same signature.
  std::optional<Judgement> find_failing_run(const Case& c, int max_run_count) const;

  struct Reruns {
    FailureRate rate;
    std::optional<Judgement> first_failure;
  };
  Reruns measure_failure_rate(const Case& c) const;

 private:
  const Seat& get_seat() const { return checker_.roster().seats()[failure_.site->lane]; }

  const Failure& failure_;
  Checker& checker_;
  Signature signature_;
};

// Makes `c` ask for the implementation that ran in `failure`, where the kernel offers a choice.
// Otherwise an edit could send it to another one, and an index means another one on another shape.
Case pin_implementation(Case c, const Failure& failure);

}  // namespace isadiff
