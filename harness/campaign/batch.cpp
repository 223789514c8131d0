#include "harness/campaign/batch.hpp"

#include "generators/budget.hpp"
#include "reports/content/coverage.hpp"

namespace isadiff {
namespace {

// Returns "" if the kernel is fast enough for the case. A library's fallback code needs up to 100
// ns for a multiply-add, so a reduced copy of the case first shows which implementation it would
// get.
std::string_view find_skip_reason(const Row& row, const Site& site, Checker& checker) {
  constexpr double max_fallback_work = 1 << 22;
  constexpr double probe_cost = 1 << 19;
  if (!row.needs_fast_kernel) return "";
  if (checker.roster().seats()[site.lane].slowdown > 1) return "emulated";
  if (!site.contract->allows_option("implementations") || row.trial.cost() <= max_fallback_work)
    return "";
  const std::optional<Case> probe =
      make_reduced_case(row.trial.subject(), *site.contract, probe_cost);
  const bool is_slow =
      probe && is_fallback_implementation(checker.check(*probe, site).implementation);
  return is_slow ? "fallback code" : "";
}

}  // namespace

void Batch::add(Entry entry) {
  cost_ += rows_.emplace_back(std::move(entry)).trial.cost();
  objections_.emplace_back();
}

const std::optional<std::string>& Batch::objection(size_t row, const Contract& contract) {
  const auto [known, is_new] = objections_[row].try_emplace(&contract);
  if (is_new) known->second = contract.objection(rows_[row].trial.subject());
  return known->second;
}

void Batch::run(size_t lane, Checker& checker) {
  const Seat& seat = checker.roster().seats()[lane];
  std::vector<Check> checks;
  std::vector<Row*> owners;
  for (size_t index = 0; index < rows_.size(); ++index) {
    Row& row = rows_[index];
    bool is_accepted = false;
    const std::string* reason = nullptr;
    for (const Site& site : seat.sites) {
      if (&site.contract->op() != row.trial.subject().op) continue;
      const std::optional<std::string>& objected = objection(index, *site.contract);
      if (!objected) {
        is_accepted = true;
        const std::string_view skip_reason = find_skip_reason(row, site, checker);
        if (skip_reason.empty()) {
          checks.push_back({&row.trial, &site});
        } else {
          row.skipped_checks.push_back({lane, skip_reason});
        }
      }
      // That a kernel is for other types says least.
      if (objected && (!reason || *reason == "takes no " + row.trial.subject().types()))
        reason = &*objected;
    }
    owners.resize(checks.size(), &row);
    if (!is_accepted && reason)
      row.outcomes.push_back({lane, nullptr, {Verdict::unsupported, *reason}});
  }
  std::vector<Judgement> judgements = checker.check(checks);
  for (size_t index = 0; index < checks.size(); ++index) {
    owners[index]->outcomes.push_back({lane, checks[index].site, std::move(judgements[index])});
  }
}

std::vector<std::pair<const Outcome*, const Outcome*>> comparable_pairs(const Row& row,
                                                                        const Roster& roster) {
  const std::vector<Outcome>& outcomes = row.outcomes;
  std::vector<size_t> nth(outcomes.size());
  std::vector<std::pair<const Outcome*, const Outcome*>> pairs;
  for (size_t b = 1; b < outcomes.size(); ++b) {
    nth[b] = outcomes[b].lane == outcomes[b - 1].lane ? nth[b - 1] + 1 : 0;
    for (size_t a = 0; a < b; ++a) {
      const bool same_target =
          roster.seats()[outcomes[a].lane].target == roster.seats()[outcomes[b].lane].target;
      if (same_target && nth[a] == nth[b] && outcomes[a].judgement.digest != 0 &&
          outcomes[b].judgement.digest != 0) {
        pairs.emplace_back(&outcomes[a], &outcomes[b]);
      }
    }
  }
  return pairs;
}

}  // namespace isadiff
