// Verifies that --bit-exact and each value of --stable compared something on every target.
#pragma once

#include <map>

#include "harness/campaign/batch.hpp"

namespace isadiff {

class ComparisonTracker {
 public:
  ComparisonTracker(const Roster& roster, bool bit_exact, std::vector<Stability> stabilities)
      : roster_(roster), bit_exact_(bit_exact), stabilities_(std::move(stabilities)) {}

  void add(const Row& row);

  // Omits targets that checked nothing, which Attendance reports.
  std::vector<std::string> get_unchecked_reasons() const;

 private:
  struct TargetState {
    bool has_compared_tiers = false;
    uint8_t compared_stabilities = 0;
  };

  const Roster& roster_;
  bool bit_exact_;
  std::vector<Stability> stabilities_;
  std::map<std::string, TargetState> states_by_target_;
};

}  // namespace isadiff
