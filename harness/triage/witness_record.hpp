// A witness during a run: where it still fails, and which failures it has accounted for.
#pragma once

#include <map>
#include <set>

#include "harness/triage/known.hpp"

namespace isadiff {

struct WitnessRecord {
  Witness witness;
  const KnownEntry* entry = nullptr;  // The entry that accepts it, if any.
  bool has_trigger = true;            // False if its case was not shrunk.
  std::set<Tier> tiers{};
  int64_t hit_count = 0;
  double probe_cost = 0;

  // What the witness gave on each kernel instance and implementation, for each signature. Empty
  // where it did not fail that way.
  using RunKey = std::tuple<const Site*, std::string, Signature, bool>;
  std::map<RunKey, std::optional<Judgement>> runs{};
  bool has_changed_outputs = false;

  // Does it come from the known file, rather than from a failure of this run?
  bool is_stored() const { return entry && entry->witness; }
  bool matches_signature(const Signature& signature, const Failure& failure) const;
};

// Runs the witness, once for each key, on the kernel and implementation where `failure` occurred.
// Returns its result if it fails there in the same way, and with the outputs that its entry
// records. Where it does not, the bug is absent or has changed, and the witness accounts for
// nothing.
const Judgement* find_failing_witness_run(WitnessRecord& record, const Failure& failure,
                                          Checker& checker);

// The witness with the wrong outputs of its runs, for a new known entry.
Witness attach_outputs(const WitnessRecord& record, const Roster& roster);

// For the stored witnesses of one bug: true if none fails on a selected kernel, and one passes in
// the implementation that its entry names.
bool are_witnesses_fixed(std::span<const WitnessRecord* const> records, Checker& checker);

}  // namespace isadiff
