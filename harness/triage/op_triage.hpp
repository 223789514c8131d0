// Assigns the failures of one op to witnesses, and witnesses to findings.
#pragma once

#include <list>

#include "harness/triage/diagnosis.hpp"
#include "harness/triage/finding_set.hpp"

namespace isadiff {

enum class Shrinking : uint8_t {
  none,      // Except to decide whether a known entry accepts a failure.
  to_group,  // Findings keep their cases as given.
  full,
};

struct TriageSettings {
  Shrinking shrinking = Shrinking::full;
  std::vector<KnownEntry> known{};
  std::filesystem::path out{};   // If it is empty, nothing is saved.
  std::string replay_options{};  // What a replay needs beyond target, tier and kernel.
};

// Not thread-safe. Failures must be added in the order of their cases: each is compared with the
// witnesses of those before it.
class OpTriage {
 public:
  OpTriage(const Op& op, const Roster& roster, const TriageSettings& settings);

  // May run many more cases on `checker`, and saves the case of a new finding.
  void add_failure(const Failure& failure, Checker& checker);

  const FindingSet& get_findings() const { return findings_; }
  // One warning for each known bug whose witnesses all pass, and for each entry without a witness
  // that could have accepted a failure of these cells and did not.
  std::vector<std::string> find_stale_entries(const std::vector<Cell>& cells,
                                              Checker& checker) const;

 private:
  // The failure before the current one, which often is the same case on another lane.
  struct PreviousFailure {
    int64_t number;
    Signature signature;
    std::shared_ptr<const Comparison> comparison;
    WitnessRecord* record;
  };

  Signature get_signature(const Failure& failure) const { return make_signature(failure, roster_); }
  bool has_known_entry(const Failure& failure) const;
  std::vector<WitnessRecord*> find_live_records(const Failure& failure, Checker& checker);
  ExistingBugs find_existing_bugs(const Failure& failure, Checker& checker);
  const KnownEntry* find_line_entry(const Failure& failure,
                                    const std::function<bool(const Trigger&)>& accepts) const;

  WitnessRecord* assign_by_signature(const Failure& failure, Checker& checker);
  WitnessRecord* find_record_without_probes(const Failure& failure, Checker& checker);
  WitnessRecord* assign_by_reduction(const Failure& seen, Checker& checker);
  WitnessRecord* assign_unshrunk(const Failure& failure, std::optional<FailureRate> rate,
                                 Checker& checker);

  WitnessRecord& add_record(const Diagnosis& diagnosis, const Failure& original,
                            const KnownEntry* entry, Checker& checker);
  void report_stored_witness(WitnessRecord& record, const Failure& failure, Checker& checker);
  std::string explain_rejection(const Failure& failure) const;

  const Op& op_;
  const Roster& roster_;
  const TriageSettings& settings_;
  std::list<WitnessRecord> records_;
  FindingSet findings_;
  std::optional<PreviousFailure> previous_;
};

}  // namespace isadiff
