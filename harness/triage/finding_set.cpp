#include "harness/triage/finding_set.hpp"

#include <algorithm>

#include "harness/triage/related_witnesses.hpp"

namespace isadiff {

bool FindingSet::belongs_to(const WitnessRecord& record, const Group& group) {
  return std::ranges::any_of(group.records, [&](const WitnessRecord* member) {
    if (member->witness.signature.target != record.witness.signature.target) return false;
    if (record.entry || member->entry)
      return record.entry && member->entry && record.entry->bug == member->entry->bug;
    return record.has_trigger && member->has_trigger &&
           are_related(record.witness, member->witness);
  });
}

void FindingSet::merge_groups(Group& group, Group& other) {
  group.records.append_range(other.records);
  group.lanes.merge(other.lanes);
  group.finding.hits += other.finding.hits;
  group.finding.witnesses.append_range(other.finding.witnesses);
  group.last_case = std::max(group.last_case, other.last_case);
}

size_t FindingSet::find_group(const WitnessRecord& record) const {
  const auto has_record = [&](const Group& group) {
    return std::ranges::contains(group.records, &record);
  };
  return std::ranges::find_if(groups_, has_record) - groups_.begin();
}

void FindingSet::add_witness(const WitnessRecord& record, const Witness& witness,
                             const std::function<Finding()>& make_finding) {
  const auto accepts_record = [&](const Group& group) { return belongs_to(record, group); };
  const size_t index = std::ranges::find_if(groups_, accepts_record) - groups_.begin();
  if (index == groups_.size()) {
    Finding& finding = groups_.emplace_back(make_finding()).finding;
    finding.needs = record.has_trigger ? witness.trigger.to_strings() : std::vector<std::string>();
    if (record.entry) {
      finding.known = record.entry->reason;
      finding.bug = record.entry->bug;
    }
  }
  // A new witness can connect findings that had nothing in common.
  for (size_t other = index + 1; other < groups_.size();) {
    if (accepts_record(groups_[other])) {
      merge_groups(groups_[index], groups_[other]);
      groups_.erase(groups_.begin() + other);
    } else {
      ++other;
    }
  }
  groups_[index].records.push_back(&record);
  groups_[index].finding.witnesses.push_back(summarize_witness(witness));
}

bool FindingSet::contains(const WitnessRecord& record) const {
  return find_group(record) < groups_.size();
}

void FindingSet::record_hit(const WitnessRecord& record, const Failure& failure) {
  Group& group = groups_.at(find_group(record));
  group.lanes.insert(failure.site->lane);
  if (failure.peer) group.lanes.insert(failure.peer->lane);
  if (std::exchange(group.last_case, failure.number) != failure.number) ++group.finding.hits;
}

std::vector<Finding> FindingSet::get_findings() const {
  std::vector<Finding> findings;
  for (const Group& group : groups_) {
    Finding& finding = findings.emplace_back(group.finding);
    for (const WitnessSummary& witness : finding.witnesses)
      finding.regions.push_back(witness.needs);
    for (const size_t lane : group.lanes) finding.lanes.push_back(roster_.seats()[lane].lane);
  }
  return findings;
}

std::vector<KnownEntry> FindingSet::get_entries_to_accept() const {
  std::vector<KnownEntry> entries;
  for (const Group& group : groups_) {
    if (!group.finding.fails()) continue;
    for (const WitnessRecord* record : group.records) {
      const Witness& witness = record->witness;
      KnownEntry& entry = entries.emplace_back(KnownEntry{.signature = witness.signature,
                                                          .tiers = {std::from_range, record->tiers},
                                                          .wrong_values = witness.wrong_values});
      // A case that does not fail again cannot be a witness.
      if (witness.signature.symptom == unreproducible_symptom) {
        entry.lines = {witness.trigger};
      } else {
        entry.witness = attach_outputs(*record, roster_);
      }
      if (group.records.size() > 1)
        entry.bug = std::filesystem::path(group.finding.case_file).stem().string();
    }
  }
  return entries;
}

}  // namespace isadiff
