#include "harness/campaign/tally.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/describe.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "harness/campaign/agreement.hpp"
#include "harness/check/clock.hpp"

namespace isadiff {
namespace {

// Messages from a library may hold sizes, and so never repeat.
void count_text(std::map<std::string, int64_t>& counts, const std::string& text) {
  constexpr size_t most_texts = 200;
  if (!text.empty())
    ++counts[counts.size() < most_texts || counts.contains(text) ? text : "others"];
}

size_t histogram_bucket(const Comparison* comparison) {
  size_t bucket = comparison && comparison->passing_ulp > 0 ? 1 : 0;
  for (double top = 1;
       bucket > 0 && bucket + 1 < ErrorHistogram().size() && comparison->passing_ulp > top;
       top *= 4) {
    ++bucket;
  }
  return bucket;
}

std::string detail_of(const Judgement& judgement) {
  const Comparison* comparison = judgement.comparison.get();
  if (!comparison || comparison->mismatches == 0) return judgement.symptom;
  return fmt::format("expected {}, got {}; {} of {} differ",
                     number_text(comparison->worst.expected, comparison->dtype),
                     number_text(comparison->worst.got, comparison->dtype), comparison->mismatches,
                     comparison->total);
}

}  // namespace

Tally::Tally(const Roster& roster, bool lists_rows, const CheckSettings& settings, bool bit_exact)
    : roster_(roster),
      reach_(roster),
      attendance_(roster),
      settings_recorder_(roster, settings.tolerances),
      decline_tracker_(roster, lists_rows),
      comparison_tracker_(roster, bit_exact, settings.stable),
      lists_rows_(lists_rows) {}

std::vector<std::string> Tally::find_unchecked_reasons(Checker& checker) const {
  std::vector<std::string> reasons = decline_tracker_.find_unchecked_reasons(checker);
  reasons.append_range(comparison_tracker_.get_unchecked_reasons());
  return reasons;
}

void Tally::add(const Row& row) {
  const size_t op = index_of(*row.trial.subject().op);
  ++cases_;
  ++cases_by_op_[op];
  const std::string types = row.trial.subject().types();
  for (const Outcome& outcome : row.outcomes) count(outcome, types, cells_[{outcome.lane, op}]);
  note_support_gaps(row);
  if (lists_rows_) list(row);
  reach_.add(row);
  settings_recorder_.add(row);
  decline_tracker_.add(row);
  comparison_tracker_.add(row);
  for (const auto& [a, b] : comparable_pairs(row, roster_)) {
    lanes_differ_[{op, a->lane, b->lane}] |= a->judgement.digest != b->judgement.digest;
  }
}

void Tally::count(const Outcome& outcome, const std::string& types, Cell& cell) {
  const Judgement& judgement = outcome.judgement;
  ++cell.counts[judgement.verdict];
  if (judgement.verdict == Verdict::unsupported) ++cell.unsupported_types[types];
  // Ctrl-C stops every lane, which is no fault of theirs.
  if (judgement.verdict == Verdict::not_run && !interrupted())
    attendance_.note_not_run(outcome.lane, judgement.symptom);
  if (!is_checked(judgement.verdict)) return count_text(cell.reasons, judgement.symptom);
  attendance_.note_check(*outcome.site, types);
  ++checks_;
  if (judgement.lacks_vzeroupper) {
    const std::string& target = roster_.seats()[outcome.lane].lane.target;
    lanes_lacking_vzeroupper_[{target, outcome.site->kernel->name}].insert(outcome.lane);
  }
  ++cell.checked_types[types];
  cell.weak_passes += is_pass(judgement.verdict) && judgement.proves_little;
  count_text(cell.implementations, judgement.implementation);
  const Comparison* comparison = judgement.comparison.get();
  if (judgement.digest != 0) ++cell.histogram[histogram_bucket(comparison)];
  if (judgement.verdict == Verdict::tolerated &&
      (!cell.worst_tolerated || comparison->max_rel_error > cell.worst_tolerated->max_rel_error)) {
    cell.worst_tolerated = *comparison;
  }
}

void Tally::note_support_gaps(const Row& row) {
  const Case& c = row.trial.subject();
  const auto ran = [](const Outcome& outcome) { return is_checked(outcome.judgement.verdict); };
  std::optional<size_t> noted;
  for (const Outcome& lower : row.outcomes) {
    if (lower.judgement.verdict != Verdict::unsupported || noted == lower.lane) continue;
    const Seat& seat = roster_.seats()[lower.lane];
    const auto first_to_run = std::ranges::find_if(row.outcomes, [&](const Outcome& other) {
      return other.lane >= lower.lane && roster_.seats()[other.lane].target == seat.target &&
             ran(other);
    });
    if (first_to_run == row.outcomes.end() || first_to_run->lane == lower.lane) continue;
    ++gaps_[{index_of(*c.op), c.types(), lower.lane, first_to_run->lane}];
    noted = lower.lane;
  }
}

void Tally::list(const Row& row) {
  const Case& c = row.trial.subject();
  const std::string summary =
      fmt::format("{} {} {}", c.op->name, readable_types(c.types()), describe(c));
  // Tiers that are right where another is wrong say what they gave at that place.
  const auto wrong = std::ranges::find_if(row.outcomes, [](const Outcome& outcome) {
    return outcome.judgement.comparison && outcome.judgement.comparison->mismatches > 0;
  });
  for (const Outcome& outcome : row.outcomes) {
    const Judgement& judgement = outcome.judgement;
    std::string detail = detail_of(judgement);
    if (wrong != row.outcomes.end() && judgement.verdict == Verdict::exact) {
      const Comparison& comparison = *wrong->judgement.comparison;
      detail = "got " + number_text(comparison.worst.expected, comparison.dtype);
    }
    rows_.emplace(row.index, ReplayRow{row.origin, summary, roster_.seats()[outcome.lane].lane,
                                       judgement.verdict, judgement.implementation, detail});
  }
}

std::vector<Agreement> Tally::agreements(const std::vector<Cell>& cells) const {
  LanePairs pairs;
  for (const auto& [key, differ] : lanes_differ_) {
    const auto& [op, a, b] = key;
    const Lane& lane = roster_.seats()[a].lane;
    pairs.add(lane.target, std::string(all_ops()[op]->name), lane.name(),
              roster_.seats()[b].lane.name(), differ);
  }
  return pairs.agreements(cells);
}

void Tally::write_to(Result& result) const {
  const std::vector<Seat>& seats = roster_.seats();
  result.cases = result.runs[0].cases = cases_;
  result.runs[0].digests = reach_.digests();
  result.coverage = reach_.coverage();
  settings_recorder_.write_to(result);
  for (size_t lane = 0; lane < seats.size(); ++lane) {
    const Seat& seat = seats[lane];
    for (const auto& [op, cases] : cases_by_op_) {
      const auto counted = cells_.find({lane, op});
      Cell cell = counted == cells_.end() ? Cell() : counted->second;
      const auto has_op = [op = all_ops()[op]](const Site& site) {
        return &site.contract->op() == op;
      };
      if (!seat.obstacle.empty() && std::ranges::any_of(seat.sites, has_op)) {
        cell.counts[Verdict::not_run] = cell.reasons[seat.obstacle] = cases;
      }
      cell.lane = seat.lane;
      cell.op = all_ops()[op]->name;
      if (!cell.counts.empty()) result.cells.push_back(std::move(cell));
    }
  }
  for (const auto& [key, cases] : gaps_) {
    const auto& [op, types, lower, higher] = key;
    result.support_gaps.push_back({seats[lower].lane.target, std::string(all_ops()[op]->name),
                                   types, seats[lower].lane.name(), seats[higher].lane.name(),
                                   cases});
  }
  for (const auto& [target_and_kernel, lanes] : lanes_lacking_vzeroupper_) {
    std::vector<std::string> lane_names;
    for (const size_t lane : lanes) lane_names.push_back(seats[lane].lane.name());
    result.warnings.push_back(fmt::format(
        "the kernel {} of {} returns without vzeroupper on {}, which slows later SSE code on Intel "
        "CPUs",
        target_and_kernel.second, target_and_kernel.first, join(lane_names, " ")));
  }
  for (const auto& [index, row] : rows_) result.replayed.push_back(row);
  result.agreements = agreements(result.cells);
}

}  // namespace isadiff
