// Counts outcomes, in memory that does not grow with the number of cases.
#pragma once

#include <tuple>

#include "harness/campaign/comparison_tracker.hpp"
#include "harness/campaign/decline_tracker.hpp"
#include "harness/campaign/reach.hpp"
#include "harness/campaign/settings_recorder.hpp"
#include "harness/check/attendance.hpp"

namespace isadiff {

class Tally {
 public:
  // With `lists_rows`, it also keeps what each lane gave for each case.
  Tally(const Roster& roster, bool lists_rows, const CheckSettings& settings, bool bit_exact);

  void add(const Row& row);

  int64_t cases() const { return cases_; }
  int64_t checks() const { return checks_; }
  const Attendance& attendance() const { return attendance_; }

  // What kernels declined or had nothing to compare with. May run probe cases on `checker`.
  std::vector<std::string> find_unchecked_reasons(Checker& checker) const;

  // Sets everything in `result` that comes from counting.
  void write_to(Result& result) const;

 private:
  void count(const Outcome& outcome, const std::string& types, Cell& cell);
  void note_support_gaps(const Row& row);
  void list(const Row& row);
  std::vector<Agreement> agreements(const std::vector<Cell>& cells) const;

  const Roster& roster_;
  Reach reach_;
  Attendance attendance_;
  SettingsRecorder settings_recorder_;
  DeclineTracker decline_tracker_;
  ComparisonTracker comparison_tracker_;
  bool lists_rows_;
  int64_t cases_ = 0;
  int64_t checks_ = 0;
  // Ops are known by their index.
  std::map<size_t, int64_t> cases_by_op_;
  std::map<std::pair<size_t, size_t>, Cell> cells_;                  // By lane and op.
  std::map<std::tuple<size_t, size_t, size_t>, bool> lanes_differ_;  // By op and two lanes.
  std::map<std::tuple<size_t, std::string, size_t, size_t>, int64_t>
      gaps_;  // By op, types and two lanes.
  // By target and kernel name, the lanes on which it returned without vzeroupper.
  std::map<std::pair<std::string, std::string>, std::set<size_t>> lanes_lacking_vzeroupper_;
  std::multimap<int64_t, ReplayRow> rows_;
};

}  // namespace isadiff
