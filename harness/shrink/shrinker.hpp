// Makes a failing case as simple as it can while it still fails in the same way.
#pragma once

#include <functional>

#include "generators/plain_data.hpp"
#include "generators/simplify.hpp"
#include "harness/shrink/probe.hpp"
#include "harness/shrink/trigger.hpp"

namespace isadiff {

// A copy continues from the same case, and shares the probe.
class Shrinker {
 public:
  using Predicate = std::function<bool(const CaseFeatures&)>;

  Shrinker(Case failing, const Contract& contract, Probe& probe);

  // Only candidates that satisfy `filter` are tried.
  void set_filter(Predicate filter) { filter_ = std::move(filter); }
  // Shrinking stops at the first case that satisfies `goal`.
  void set_goal(Predicate goal);

  // Each adopts a candidate that passes the filter and fails, and returns whether it did.
  bool try_candidate(std::optional<Case> candidate);
  bool try_candidate(std::optional<Case> candidate, const PlainData& plain_data);
  bool try_plain_data();

  // Earlier calls, value classes, options, layouts and shape, until no edit still fails.
  void shrink_problem();
  // Replaces values with 1, 0 or rounder ones, for a reader.
  void shrink_values();

  // Always a case that has failed.
  const Case& get_best() const { return best_; }
  CaseFeatures get_features() const { return {best_, plain_data_.all_inputs}; }
  const PlainData& get_plain_data() const { return plain_data_; }
  int get_step_count() const { return step_count_; }

 private:
  using Pass = std::vector<Edit> (*)(const Case&, const Contract&);

  bool is_finished() const { return has_reached_goal_ || probe_->is_exhausted(); }
  bool drop_earlier_calls();
  bool simplify_data();
  bool run_pass(Pass pass);
  bool shrink_with_other_data();

  Case best_;
  const Contract* contract_;
  Probe* probe_;
  Predicate filter_;
  Predicate goal_;
  bool has_reached_goal_ = false;
  PlainData plain_data_;
  int step_count_ = 0;
};

// False for a failure that shows on plain data only by chance.
bool fails_on_all_plain_seeds(const Case& c, const Contract& contract, Probe& probe);

}  // namespace isadiff
