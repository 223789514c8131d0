#include "harness/triage/witness_record.hpp"

#include <algorithm>

#include "harness/triage/reproducer.hpp"

namespace isadiff {
namespace {

int get_max_run_count(const Witness& witness) { return witness.is_intermittent ? 100 : 3; }

std::optional<WrongOutput> make_wrong_output(const Lane& lane, const Judgement& judgement) {
  const Comparison* comparison = judgement.comparison.get();
  if (!comparison || comparison->mismatches == 0) return std::nullopt;
  return WrongOutput{lane.name(), judgement.implementation, comparison->mismatches,
                     comparison->worst.index, comparison->worst.got};
}

bool differs_from_recorded_output(const Witness& witness, const Lane& lane,
                                  const Judgement& judgement) {
  const std::optional<WrongOutput> actual = make_wrong_output(lane, judgement);
  return actual && std::ranges::any_of(witness.outputs, [&](const WrongOutput& recorded) {
           return recorded.lane == actual->lane &&
                  recorded.implementation == actual->implementation &&
                  !recorded.has_same_values(*actual);
         });
}

ProbeResult run_on_all_kernels(const WitnessRecord& record, Checker& checker) {
  const Witness& witness = record.witness;
  const KnownEntry& entry = *record.entry;
  // These fail only in a comparison that this run may not have made.
  if (witness.signature.symptom == tiers_differ || witness.signature.verdict == Verdict::unstable)
    return ProbeResult::unknown;
  bool has_passed = false;
  for (const Seat& seat : checker.roster().seats()) {
    if (!seat.obstacle.empty() || seat.lane.target != witness.signature.target) continue;
    for (const Site& site : seat.sites) {
      if (!entry.applies_to(seat.lane.target, site.kernel->op, seat.lane.tier)) continue;
      for (int index = 0; index < (witness.is_intermittent ? get_max_run_count(witness) : 1);
           ++index) {
        Judgement judgement = checker.check(
            witness.c, site,
            {.fresh = true, .hurried = witness.signature.verdict == Verdict::timeout});
        if (!is_checked(judgement.verdict)) break;
        if (!is_pass(judgement.verdict)) return ProbeResult::fails;
        // A pass counts only in the implementation that the entry names.
        judgement.verdict = entry.signature.verdict;
        judgement.symptom = entry.signature.symptom;
        has_passed |= entry.matches_signature(make_signature(seat.lane, *site.kernel, judgement),
                                              seat.lane.tier, false);
      }
    }
  }
  return has_passed ? ProbeResult::passes : ProbeResult::unknown;
}

}  // namespace

bool WitnessRecord::matches_signature(const Signature& signature, const Failure& failure) const {
  const bool has_wrong_values = has_fault_with_wrong_values(failure.judgement);
  if (signature.target != witness.signature.target) return false;
  if (entry && !entry->matches_signature(signature, failure.site->kernel->tier, has_wrong_values))
    return false;
  return is_stored() ||
         (witness.signature == signature && (witness.wrong_values || !has_wrong_values));
}

const Judgement* find_failing_witness_run(WitnessRecord& record, const Failure& failure,
                                          Checker& checker) {
  const Roster& roster = checker.roster();
  const auto [run, is_new] = record.runs.try_emplace(
      {failure.site, failure.judgement.implementation, make_signature(failure, roster),
       has_fault_with_wrong_values(failure.judgement)});
  std::optional<Judgement>& judgement = run->second;
  if (is_new) {
    const Reproducer reproducer(failure, checker);
    judgement = reproducer.find_failing_run(pin_implementation(record.witness.c, failure),
                                            get_max_run_count(record.witness));
    if (judgement && reproducer.classify(*judgement) != ProbeResult::fails) judgement.reset();
    const Lane& lane = roster.seats()[failure.site->lane].lane;
    if (judgement && differs_from_recorded_output(record.witness, lane, *judgement)) {
      record.has_changed_outputs = true;
      judgement.reset();
    }
  }
  return judgement ? &*judgement : nullptr;
}

Witness attach_outputs(const WitnessRecord& record, const Roster& roster) {
  Witness witness = record.witness;
  // The values of a race vary between runs, and those of a modelled behaviour are checked already.
  if (witness.is_intermittent || witness.c.threads > 1 || witness.signature.names_cause())
    return witness;
  std::map<std::pair<size_t, std::string>, WrongOutput> outputs;
  for (const auto& [key, judgement] : record.runs) {
    const size_t lane = std::get<const Site*>(key)->lane;
    const std::optional<WrongOutput> output =
        judgement ? make_wrong_output(roster.seats()[lane].lane, *judgement) : std::nullopt;
    if (output) outputs.try_emplace({lane, output->implementation}, *output);
  }
  for (auto& [key, output] : outputs) witness.outputs.push_back(std::move(output));
  return witness;
}

bool are_witnesses_fixed(std::span<const WitnessRecord* const> records, Checker& checker) {
  bool has_passed = false;
  for (const WitnessRecord* record : records) {
    const ProbeResult result = run_on_all_kernels(*record, checker);
    if (result == ProbeResult::fails) return false;
    has_passed |= result == ProbeResult::passes;
  }
  return has_passed;
}

}  // namespace isadiff
