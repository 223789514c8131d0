// The findings of one op. A finding is a set of witnesses that are related, or accepted as one bug.
#pragma once

#include "harness/triage/witness_record.hpp"

namespace isadiff {

class FindingSet {
 public:
  explicit FindingSet(const Roster& roster) : roster_(roster) {}

  // `witness` is that of `record`, with the signature that was observed. `make_finding` is called
  // only if it joins no existing finding.
  void add_witness(const WitnessRecord& record, const Witness& witness,
                   const std::function<Finding()>& make_finding);
  bool contains(const WitnessRecord& record) const;
  void record_hit(const WitnessRecord& record, const Failure& failure);

  std::vector<Finding> get_findings() const;
  // One for each witness of a failing finding. They lack only their reason.
  std::vector<KnownEntry> get_entries_to_accept() const;

 private:
  struct Group {
    Finding finding;
    std::vector<const WitnessRecord*> records{};
    std::set<size_t> lanes{};
    int64_t last_case = -1;  // A case counts once, on however many lanes it fails.
  };

  static bool belongs_to(const WitnessRecord& record, const Group& group);
  static void merge_groups(Group& group, Group& other);
  size_t find_group(const WitnessRecord& record) const;

  const Roster& roster_;
  std::vector<Group> groups_;
};

}  // namespace isadiff
