#include "harness/campaign/decline_tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "generators/generate.hpp"
#include "harness/check/clock.hpp"

namespace isadiff {
namespace {

// A rate is estimated from at least this many cases.
constexpr int64_t min_sample_count = 100;

// A kernel lacks a combination of types if it declines this many probes of it.
constexpr int64_t type_probe_count = 24;

// Multiply-adds; larger probes are skipped, which keeps probing fast under emulators.
constexpr double max_probe_work = 1 << 20;

constexpr uint64_t probe_seed = 0;

// Types that whole tiers or builds of a library commonly lack.
bool has_optional_type(std::string_view types) {
  return types.contains("f16") || types.contains("f64");
}

// Libraries return early from empty problems, whether or not they have code for the types.
bool is_empty_problem(const Case& c) {
  return std::ranges::any_of(c.tensors, [](const Tensor& tensor) { return tensor.count() == 0; });
}

// `explore` writes its cases to corpus/, and the installed ones are in saved/explore/.
bool is_corpus_case(const std::string& path) {
  const std::filesystem::path directory = std::filesystem::path(path).parent_path().filename();
  return directory == "corpus" || directory == "explore";
}

// Whether a saved case that the contract admits was saved for some other kernel or tier.
bool may_decline_saved_case(const Site& site, const Row& row) {
  // Corpus cases are generated for coverage of any target, and a contract with all options leaves
  // it to the library which combinations of them are implemented.
  if (is_corpus_case(row.origin) &&
      std::ranges::contains(split(site.contract->text().options), "*"))
    return true;
  const auto higher_tiers =
      std::span(tier_names).subspan(std::to_underlying(site.kernel->tier) + 1);
  return std::ranges::any_of(higher_tiers, [&](std::string_view tier) {
    return row.trial.subject().implementation.contains(tier);
  });
}

}  // namespace

class DeclineTracker::Prober {
 public:
  Prober(const DeclineTracker& tracker, Checker& checker) : tracker_(tracker), checker_(checker) {}

  // Whether the declines of `types` mean that the library has no code for them on this tier.
  bool lacks_types(const Site& site, const std::string& types) {
    if (types == "f32" || accepts_types(site, types)) return false;
    const auto accepts = [&](std::string_view other) {
      return accepts_types(site, std::string(other));
    };
    if (std::ranges::any_of(site.contract->types(), accepts)) return true;
    // The kernel accepts nothing at all, as a dgemm kernel over a single-precision build does.
    const auto sibling_accepts = [&](const Site& sibling) {
      return sibling.kernel->op == site.kernel->op && was_accepted(sibling, types);
    };
    return has_optional_type(types) &&
           std::ranges::none_of(tracker_.roster_.seats()[site.lane].sites, sibling_accepts);
  }

  // Adds probes of `types` to `sample` until it has `sample_count` cases or `accepted_count`
  // accepted ones.
  void extend_sample(const Site& site, const std::vector<std::string>& types, Scale scale,
                     int64_t sample_count, int64_t accepted_count, Acceptance& sample) try {
    const CaseGenerator generator({site.contract}, types, scale);
    for (int64_t index = 0; index < 4 * sample_count && !interrupted(); ++index) {
      if (sample.admitted_count >= sample_count || sample.accepted_count >= accepted_count) return;
      const Case probe = generator.at(probe_seed, index);
      if (probe.work() > max_probe_work || is_empty_problem(probe)) continue;
      if (!std::ranges::contains(types, probe.types())) continue;
      const Verdict verdict = checker_.check(probe, site, {.hurried = true}).verdict;
      ++sample.admitted_count;
      sample.accepted_count += is_checked(verdict);
    }
  } catch (const InputError&) {
    return;  // The generator finds no case of this scale inside the contract's limits.
  }

 private:
  bool was_accepted(const Site& site, const std::string& types) const {
    const auto by_types = tracker_.acceptance_by_site_.find(&site);
    if (by_types == tracker_.acceptance_by_site_.end()) return false;
    const auto acceptance = by_types->second.find(types);
    return acceptance != by_types->second.end() && acceptance->second.accepted_count > 0;
  }

  bool accepts_types(const Site& site, const std::string& types) {
    const auto [entry, is_new] = accepts_by_site_and_types_.try_emplace({&site, types});
    if (!is_new) return entry->second;
    Acceptance sample{.accepted_count = was_accepted(site, types) ? 1 : 0};
    extend_sample(site, {types}, Scale::small, type_probe_count, 1, sample);
    return entry->second = sample.accepted_count > 0;
  }

  const DeclineTracker& tracker_;
  Checker& checker_;
  std::map<std::pair<const Site*, std::string>, bool> accepts_by_site_and_types_;
};

void DeclineTracker::add(const Row& row) {
  DeclinedCase declined{.types = row.trial.subject().types()};
  bool was_checked = false;
  for (const Outcome& outcome : row.outcomes) {
    const Judgement& judgement = outcome.judgement;
    if (outcome.site == nullptr || judgement.verdict == Verdict::not_run) continue;
    const bool is_accepted = is_checked(judgement.verdict);
    was_checked |= is_accepted;
    if (!is_accepted && has_saved_cases_ && !may_decline_saved_case(*outcome.site, row))
      declined.reasons_by_site.emplace_back(outcome.site, judgement.symptom);
    if (is_empty_problem(row.trial.subject())) continue;
    Acceptance& acceptance = acceptance_by_site_[outcome.site][declined.types];
    ++acceptance.admitted_count;
    acceptance.accepted_count += is_accepted;
    if (!is_accepted && acceptance.first_decline_reason.empty())
      acceptance.first_decline_reason = judgement.symptom;
  }
  if (was_checked || declined.reasons_by_site.empty()) return;
  declined.origin = row.origin;
  declined_cases_.emplace(row.index, std::move(declined));
}

std::string DeclineTracker::format_site(const Site& site) const {
  const Lane& lane = roster_.seats()[site.lane].lane;
  return fmt::format("the kernel {} of {} on {}", site.kernel->name, lane.target, lane.name());
}

std::optional<std::string> DeclineTracker::check_acceptance_rate(const Site& site,
                                                                 Prober& prober) const {
  const auto is_low = [](const Acceptance& sample) {
    return sample.accepted_count < min_acceptance_rate * sample.admitted_count;
  };
  const auto add_to = [](Acceptance& sum, const Acceptance& acceptance) {
    sum.admitted_count += acceptance.admitted_count;
    sum.accepted_count += acceptance.accepted_count;
    if (sum.first_decline_reason.empty())
      sum.first_decline_reason = acceptance.first_decline_reason;
  };
  Acceptance total;
  for (const auto& [types, acceptance] : acceptance_by_site_.at(&site)) add_to(total, acceptance);
  if (!is_low(total)) return std::nullopt;

  Acceptance sample;
  std::vector<std::string> supported_types;
  for (const auto& [types, acceptance] : acceptance_by_site_.at(&site)) {
    if (prober.lacks_types(site, types)) continue;
    supported_types.push_back(types);
    add_to(sample, acceptance);
  }
  if (!is_low(sample)) return std::nullopt;
  const Acceptance observed = sample;
  prober.extend_sample(site, supported_types, Scale::mixed, min_sample_count,
                       std::lround(min_acceptance_rate * min_sample_count), sample);
  if (!is_low(sample)) return std::nullopt;
  return fmt::format("{} declined {} of {} cases that its contract admits: {}", format_site(site),
                     observed.admitted_count - observed.accepted_count, observed.admitted_count,
                     observed.first_decline_reason);
}

std::vector<std::string> DeclineTracker::find_unchecked_reasons(Checker& checker) const {
  Prober prober(*this, checker);
  std::vector<std::string> reasons;
  for (const auto& [index, declined] : declined_cases_) {
    for (const auto& [site, reason] : declined.reasons_by_site) {
      if (prober.lacks_types(*site, declined.types)) continue;
      reasons.push_back(
          fmt::format("no kernel checked {}: {} declined it, though its contract admits it: {}",
                      declined.origin, format_site(*site), reason));
      break;
    }
  }
  if (has_saved_cases_) return reasons;
  for (const Seat& seat : roster_.seats()) {
    for (const Site& site : seat.sites) {
      if (!acceptance_by_site_.contains(&site)) continue;
      if (auto reason = check_acceptance_rate(site, prober)) reasons.push_back(std::move(*reason));
    }
  }
  return reasons;
}

}  // namespace isadiff
