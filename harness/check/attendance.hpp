// Holds what was checked against what was asked for. No command passes with anything absent.
#pragma once

#include <map>
#include <set>

#include "harness/check/roster.hpp"

namespace isadiff {

class Attendance {
 public:
  explicit Attendance(const Roster& roster) : roster_(roster) {}

  void note_check(const Site& site, const std::string& types) { checked_[&site].insert(types); }
  void note_not_run(size_t lane, const std::string& reason) { lost_.try_emplace(lane, reason); }

  // A sentence for each target, tier, kernel, op or type that was named and checked nothing.
  std::vector<std::string> idle_names() const;

  // A sentence for each failure that kept lanes from checks that they should have made.
  std::vector<std::string> lost_lanes() const;

  // Both, and whether there was no check at all. Empty only if the command may pass.
  std::vector<std::string> absences() const;

 private:
  bool any_check(const std::function<bool(const Site&)>& is_wanted) const;
  bool checked_types(const std::string& pattern) const;
  std::vector<std::string> idle_tiers() const;

  const Roster& roster_;
  std::map<const Site*, std::set<std::string>> checked_;  // The types that each has checked.
  std::map<size_t, std::string> lost_;                    // The first reason, by lane.
};

}  // namespace isadiff
