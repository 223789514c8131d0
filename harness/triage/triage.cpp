#include "harness/triage/triage.hpp"

#include <algorithm>

#include "cases/ops.hpp"

namespace isadiff {

Triage::Triage(const Roster& roster, const TriageSettings& settings)
    : snapshots_(all_ops().size()) {
  for (const Op* op : all_ops()) by_op_.emplace_back(*op, roster, settings);
}

void Triage::add_failure(const Failure& failure, Checker& checker) {
  const size_t op_index = index_of(*failure.c.op);
  by_op_[op_index].add_failure(failure, checker);
  const FindingSet& findings = by_op_[op_index].get_findings();
  Snapshot snapshot{findings.get_findings(), findings.get_entries_to_accept()};
  const std::lock_guard lock(mutex_);
  snapshots_[op_index] = std::move(snapshot);
}

std::vector<Finding> Triage::get_findings() const {
  const std::lock_guard lock(mutex_);
  std::vector<Finding> findings;
  for (const Snapshot& snapshot : snapshots_) findings.append_range(snapshot.findings);
  std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) {
    return std::tuple(finding.fails(), finding.verdict, -finding.first_case);
  });
  return findings;
}

size_t Triage::get_finding_count() const {
  const std::lock_guard lock(mutex_);
  size_t count = 0;
  for (const Snapshot& snapshot : snapshots_) count += snapshot.findings.size();
  return count;
}

std::vector<KnownEntry> Triage::get_entries_to_accept() const {
  const std::lock_guard lock(mutex_);
  std::vector<KnownEntry> entries;
  for (const Snapshot& snapshot : snapshots_) entries.append_range(snapshot.entries_to_accept);
  return entries;
}

std::vector<std::string> Triage::find_stale_entries(const std::vector<Cell>& cells,
                                                    Checker& checker) const {
  std::vector<std::string> warnings;
  for (const OpTriage& triage : by_op_)
    warnings.append_range(triage.find_stale_entries(cells, checker));
  return warnings;
}

}  // namespace isadiff
