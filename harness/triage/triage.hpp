// Groups the failures of a campaign into findings.
#pragma once

#include <deque>
#include <mutex>

#include "harness/triage/op_triage.hpp"

namespace isadiff {

// Thread-safe, provided that the failures of one op are added one at a time.
class Triage {
 public:
  Triage(const Roster& roster, const TriageSettings& settings);

  void add_failure(const Failure& failure, Checker& checker);

  // These never wait for a failure that is being shrunk.
  std::vector<Finding> get_findings() const;
  size_t get_finding_count() const;
  std::vector<KnownEntry> get_entries_to_accept() const;

  // For after the last failure.
  std::vector<std::string> find_stale_entries(const std::vector<Cell>& cells,
                                              Checker& checker) const;

 private:
  struct Snapshot {
    std::vector<Finding> findings;
    std::vector<KnownEntry> entries_to_accept;
  };

  std::deque<OpTriage> by_op_;
  mutable std::mutex mutex_;
  std::vector<Snapshot> snapshots_;
};

}  // namespace isadiff
