// Records which settings were in force during a campaign, and their effect.
#pragma once

#include <map>

#include "harness/campaign/batch.hpp"

namespace isadiff {

class SettingsRecorder {
 public:
  SettingsRecorder(const Roster& roster, const ToleranceRules& rules);

  void add(const Row& row);

  // Sets the tolerances of `result` and the settings of its run.
  void write_to(Result& result) const;

 private:
  struct CheckCounts {
    int64_t check_count = 0;
    int64_t dependent_pass_count = 0;
  };

  const Roster& roster_;
  const ToleranceRules& rules_;
  RunSettings settings_;
  std::map<ToleranceRules::Scope, CheckCounts> counts_by_scope_;
};

}  // namespace isadiff
