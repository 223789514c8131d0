#include "harness/triage/op_triage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "cases/text.hpp"
#include "harness/check/clock.hpp"
#include "harness/triage/condition_lines.hpp"
#include "harness/triage/confirmation.hpp"
#include "harness/triage/finding_writer.hpp"
#include "harness/triage/reproducer.hpp"

namespace isadiff {
namespace {

// These two limits apply only to failing findings, so they never affect the exit status.
constexpr int64_t max_failing_witnesses_per_signature = 48;
bool has_exceeded_probe_allowance(const WitnessRecord& record) {
  return record.probe_cost > 0x1p33 + 0x1p24 * record.hit_count;
}

// For a case that was not shrunk: accepting it must not accept any other problem.
Trigger make_exact_trigger(const Case& c) {
  std::vector<std::string> needs = CaseFeatures(c, false).get_traits();
  needs.push_back("types==" + c.types());
  for (const auto& [spec, values] : std::views::zip(c.op->params, c.params)) {
    if (spec.kind == ParamKind::size && !values.empty())
      needs.push_back(fmt::format("{}=={}", spec.name, join(c.sizes(spec.name), "|")));
  }
  return {needs, *c.op};
}

Witness make_witness(const Diagnosis& diagnosis, const Roster& roster) {
  const Failure& failure = diagnosis.failure;
  return {.signature = make_signature(failure, roster),
          .c = failure.c,
          .trigger = diagnosis.trigger ? *diagnosis.trigger : make_exact_trigger(failure.c),
          .wrong_values = has_fault_with_wrong_values(failure.judgement),
          .is_intermittent = diagnosis.rate && diagnosis.rate->is_intermittent(),
          .kernel = failure.site->kernel->name,
          .fault_location = failure.judgement.place};
}

bool have_same_wrong_outputs(const Comparison* a, const Comparison* b) {
  return a && b && a->mismatches == b->mismatches && a->worst.index == b->worst.index;
}

}  // namespace

OpTriage::OpTriage(const Op& op, const Roster& roster, const TriageSettings& settings)
    : op_(op), roster_(roster), settings_(settings), findings_(roster) {
  for (const KnownEntry& entry : settings.known) {
    if (!entry.witness || entry.witness->c.op != &op) continue;
    for (const Target& target : roster.targets()) {
      records_.push_back({.witness = *entry.witness, .entry = &entry});
      records_.back().witness.signature.target = target.name;
    }
  }
}

bool OpTriage::has_known_entry(const Failure& failure) const {
  const Signature signature = get_signature(failure);
  return std::ranges::any_of(settings_.known, [&](const KnownEntry& entry) {
    return entry.matches_signature(signature, failure.site->kernel->tier, false);
  });
}

std::vector<WitnessRecord*> OpTriage::find_live_records(const Failure& failure, Checker& checker) {
  const Signature signature = get_signature(failure);
  std::vector<WitnessRecord*> live;
  for (WitnessRecord& record : records_) {
    if (record.has_trigger && record.matches_signature(signature, failure) &&
        find_failing_witness_run(record, failure, checker))
      live.push_back(&record);
  }
  return live;
}

ExistingBugs OpTriage::find_existing_bugs(const Failure& failure, Checker& checker) {
  ExistingBugs existing;
  if (get_signature(failure).names_cause()) return existing;
  for (const WitnessRecord* record : find_live_records(failure, checker))
    existing.witnesses.push_back(&record->witness);
  find_line_entry(failure, [&](const Trigger& line) {
    existing.lines.push_back(&line);
    return false;
  });
  return existing;
}

const KnownEntry* OpTriage::find_line_entry(
    const Failure& failure, const std::function<bool(const Trigger&)>& accepts) const {
  const Signature signature = get_signature(failure);
  for (const KnownEntry& entry : settings_.known) {
    if (entry.matches_signature(signature, failure.site->kernel->tier,
                                has_fault_with_wrong_values(failure.judgement)) &&
        std::ranges::any_of(entry.lines, accepts))
      return &entry;
  }
  return nullptr;
}

void OpTriage::add_failure(const Failure& failure, Checker& checker) {
  const Signature signature = get_signature(failure);
  WitnessRecord* record = signature.names_cause() ? assign_by_signature(failure, checker)
                                                  : find_record_without_probes(failure, checker);
  if (!record && !signature.names_cause()) record = assign_by_reduction(failure, checker);
  if (!record) return;
  previous_ = {failure.number, signature, failure.judgement.comparison, record};
  ++record->hit_count;
  record->tiers.insert(failure.site->kernel->tier);
  if (failure.peer) record->tiers.insert(failure.peer->kernel->tier);
  findings_.record_hit(*record, failure);
}

WitnessRecord* OpTriage::assign_by_signature(const Failure& failure, Checker& checker) {
  const Signature signature = get_signature(failure);
  for (WitnessRecord& record : records_) {
    if (record.is_stored() && record.matches_signature(signature, failure) &&
        find_failing_witness_run(record, failure, checker)) {
      report_stored_witness(record, failure, checker);
      return &record;
    }
  }
  const auto find_entry = [&](const Failure& candidate) {
    const CaseFeatures features(candidate.c, false);
    return find_line_entry(candidate, [&](const Trigger& line) { return line.holds(features); });
  };
  const auto find_record = [&](const KnownEntry* entry) -> WitnessRecord* {
    const auto found = std::ranges::find_if(records_, [&](const WitnessRecord& record) {
      return record.entry == entry && record.witness.signature == signature;
    });
    return found == records_.end() ? nullptr : &*found;
  };
  const KnownEntry* entry = find_entry(failure);
  if (WitnessRecord* record = find_record(entry)) return record;

  // A behaviour that reproduces every output leaves nothing to confirm.
  const bool is_behaviour = is_explained(signature.verdict);
  const Failure confirmed = is_behaviour ? failure : confirm_failure(failure, checker);
  if (get_signature(confirmed) != signature) return assign_by_reduction(confirmed, checker);
  Diagnosis diagnosis{.failure = confirmed, .trigger = Trigger()};
  if (settings_.shrinking == Shrinking::full) {
    const UnshrunkCaseBackup backup(confirmed.c, settings_.out);
    diagnosis = diagnose_failure(confirmed, [](const Failure&) { return ExistingBugs(); }, checker);
  }
  if (!entry) entry = find_entry(diagnosis.failure);
  WitnessRecord* record = find_record(entry);
  return record ? record : &add_record(diagnosis, confirmed, entry, checker);
}

WitnessRecord* OpTriage::find_record_without_probes(const Failure& failure, Checker& checker) {
  const Signature signature = get_signature(failure);
  // The same case has just given the same wrong outputs on another lane.
  if (previous_ && previous_->number == failure.number && previous_->signature == signature &&
      have_same_wrong_outputs(previous_->comparison.get(), failure.judgement.comparison.get())) {
    WitnessRecord& record = *previous_->record;
    if (record.has_trigger && record.matches_signature(signature, failure) &&
        find_failing_witness_run(record, failure, checker))
      return &record;
  }

  const bool shrinks = settings_.shrinking != Shrinking::none || has_known_entry(failure);
  const CaseFeatures features(failure.c, false);
  WitnessRecord* last_failing = nullptr;
  int64_t failing_count = 0;
  for (WitnessRecord& record : records_) {
    if (record.entry || !record.matches_signature(signature, failure)) continue;
    if (!shrinks ||
        (has_exceeded_probe_allowance(record) && record.witness.trigger.holds(features) &&
         find_failing_witness_run(record, failure, checker)))
      return &record;
    last_failing = &record;
    ++failing_count;
  }
  return failing_count >= max_failing_witnesses_per_signature ? last_failing : nullptr;
}

WitnessRecord* OpTriage::assign_by_reduction(const Failure& seen, Checker& checker) {
  const Failure failure = confirm_failure(seen, checker);
  if (settings_.shrinking == Shrinking::none && !has_known_entry(failure))
    return assign_unshrunk(failure, std::nullopt, checker);

  // Most failures turn out to be hits of an existing witness, and need no copy on disk.
  std::optional<UnshrunkCaseBackup> backup;
  const auto find_bugs = [&](const Failure& current) {
    ExistingBugs existing = find_existing_bugs(current, checker);
    if (settings_.shrinking == Shrinking::full && !backup &&
        !meets_any_trigger(existing.get_triggers(), CaseFeatures(current.c, false)))
      backup.emplace(failure.c, settings_.out);
    return existing;
  };
  const Diagnosis diagnosis = diagnose_failure(failure, find_bugs, checker);
  if (diagnosis.match) {
    WitnessRecord& record = *std::ranges::find(
        records_, diagnosis.match, [](const WitnessRecord& other) { return &other.witness; });
    record.probe_cost += diagnosis.cost;
    report_stored_witness(record, diagnosis.failure, checker);
    return &record;
  }
  // An interrupted run is incomplete in any case, and cannot tell whether this failure is known.
  if (interrupted() && has_known_entry(failure)) return nullptr;
  if (!diagnosis.trigger) return assign_unshrunk(diagnosis.failure, diagnosis.rate, checker);

  const Witness witness = make_witness(diagnosis, roster_);
  const KnownEntry* entry = find_line_entry(
      diagnosis.failure, [&](const Trigger& line) { return lists_all_needs(line, witness); });
  if (!entry && settings_.shrinking == Shrinking::none)
    return assign_unshrunk(failure, std::nullopt, checker);
  return &add_record(diagnosis, failure, entry, checker);
}

// Without a trigger, only the signature can group failures.
WitnessRecord* OpTriage::assign_unshrunk(const Failure& failure, std::optional<FailureRate> rate,
                                         Checker& checker) {
  const Diagnosis diagnosis{.failure = failure, .rate = rate};
  const Witness witness = make_witness(diagnosis, roster_);
  const KnownEntry* entry =
      find_line_entry(failure, [&](const Trigger& line) { return lists_all_needs(line, witness); });
  for (WitnessRecord& record : records_) {
    if (!record.has_trigger && record.entry == entry &&
        record.matches_signature(witness.signature, failure))
      return &record;
  }
  return &add_record(diagnosis, failure, entry, checker);
}

WitnessRecord& OpTriage::add_record(const Diagnosis& diagnosis, const Failure& original,
                                    const KnownEntry* entry, Checker& checker) {
  WitnessRecord& record =
      records_.emplace_back(make_witness(diagnosis, roster_), entry, diagnosis.trigger.has_value());
  if (record.has_trigger && !record.witness.signature.names_cause())
    find_failing_witness_run(record, diagnosis.failure, checker);
  findings_.add_witness(record, record.witness, [&] {
    const bool shows_shrunk = settings_.shrinking == Shrinking::full;
    Finding finding = create_finding(shows_shrunk ? diagnosis.failure : original, settings_.out,
                                     settings_.replay_options, checker);
    finding.irrelevant = diagnosis.irrelevant;
    finding.shrink_steps = shows_shrunk ? diagnosis.step_count : 0;
    finding.failure_rate = diagnosis.rate;
    if (!entry && finding.advice.empty()) finding.advice = explain_rejection(diagnosis.failure);
    return finding;
  });
  return record;
}

// A finding for a stored witness shows the witness, which is known to replay as that finding.
void OpTriage::report_stored_witness(WitnessRecord& record, const Failure& failure,
                                     Checker& checker) {
  if (findings_.contains(record)) return;
  Witness observed = record.witness;
  observed.signature = get_signature(failure);
  findings_.add_witness(record, observed, [&] {
    Failure shown = failure;
    if (settings_.shrinking == Shrinking::full) {
      shown.c = pin_implementation(observed.c, failure);
      shown.judgement = *find_failing_witness_run(record, failure, checker);
    }
    Finding finding = create_finding(shown, settings_.out, settings_.replay_options, checker);
    if (observed.is_intermittent)
      finding.failure_rate = Reproducer(shown, checker).measure_failure_rate(shown.c).rate;
    return finding;
  });
}

// Says why a known entry whose conditions the failure meets does not accept it.
std::string OpTriage::explain_rejection(const Failure& failure) const {
  const CaseFeatures features(failure.c, false);
  const Signature signature = get_signature(failure);
  for (const WitnessRecord& record : records_) {
    if (record.has_changed_outputs && record.matches_signature(signature, failure) &&
        record.witness.trigger.holds(features)) {
      return fmt::format("not accepted as '{}': its witness now gives other wrong outputs",
                         record.entry->reason);
    }
  }
  const KnownEntry* entry =
      find_line_entry(failure, [&](const Trigger& line) { return line.holds(features); });
  if (!entry) return "";
  return fmt::format(
      "not accepted as '{}': that entry has no witness, and does not list all that this failure "
      "needs; if it is the same bug, replace the entry with the one in to-accept.json",
      entry->reason);
}

std::vector<std::string> OpTriage::find_stale_entries(const std::vector<Cell>& cells,
                                                      Checker& checker) const {
  std::set<std::string> finished_bugs;
  for (const WitnessRecord& record : records_) {
    if (record.entry && record.hit_count > 0) finished_bugs.insert(record.entry->bug);
  }
  std::vector<std::string> warnings;
  for (const KnownEntry& entry : settings_.known) {
    const bool was_exercised = std::ranges::any_of(cells, [&](const Cell& cell) {
      return cell.op == op_.name && entry.applies_to(cell.lane.target, cell.op, cell.lane.tier) &&
             count_of(cell, is_checked) > 0;
    });
    if (!was_exercised || !finished_bugs.insert(entry.bug).second) continue;
    std::vector<const WitnessRecord*> stored;
    for (const WitnessRecord& record : records_) {
      if (record.is_stored() && record.entry->bug == entry.bug) stored.push_back(&record);
    }
    if (!stored.empty() && !are_witnesses_fixed(stored, checker)) continue;
    warnings.push_back(fmt::format("a known finding {}: {} {} {}: {}",
                                   stored.empty() ? "did not occur" : "no longer fails",
                                   name_of(entry.signature.verdict), entry.signature.target,
                                   entry.signature.op, entry.reason));
  }
  return warnings;
}

}  // namespace isadiff
