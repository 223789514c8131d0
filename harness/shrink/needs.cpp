#include "harness/shrink/needs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "cases/text.hpp"
#include "harness/shrink/size_needs.hpp"
#include "harness/shrink/violations.hpp"

namespace isadiff {
namespace {

using NeedTexts = std::vector<std::string>;

// Runs `test_sample` until it fails. Returns `result` if enough samples give a definite answer.
ProbeResult confirm_with_samples(ProbeResult result, int sample_count,
                                 const std::function<ProbeResult(int)>& test_sample) {
  if (result == ProbeResult::fails || result == ProbeResult::unknown) return result;
  int unknown_count = 0;
  for (int sample = 0; sample < sample_count; ++sample) {
    const ProbeResult sample_result = test_sample(sample);
    if (sample_result == ProbeResult::fails) return sample_result;
    unknown_count += sample_result == ProbeResult::unknown;
  }
  return sample_count > 0 && unknown_count == sample_count ? ProbeResult::unknown : result;
}

// For a variant that lacks a trait or a value class. Its sizes stay unless the failure is sporadic,
// since larger cases would meet other bugs.
ProbeResult test_removal(VariantTester& tester, const Case& variant,
                         ValueClasses excluded_classes = 0) {
  const bool grows = tester.is_sporadic();
  return confirm_with_samples(tester.test(variant), grows ? 24 : 3, [&](int sample) {
    return tester.test_fresh(grows && sample > 0 ? tester.grow_sizes(variant) : variant,
                             excluded_classes);
  });
}

struct AlternativeResults {
  std::vector<std::string> failing;
  std::vector<std::string> passing;
};

// On a minimal case, another type or algorithm often passes only because its outputs saturate or
// cancel. So it must also pass on larger cases with the generator's data.
AlternativeResults test_alternatives(VariantTester& tester, std::string_view subject) {
  AlternativeResults results;
  const Case& shrunk = tester.get_case();
  const int sample_count = tester.is_sporadic() ? tester.get_sample_count() : 8;
  if (sample_count == 0) return results;
  for (const auto& [value, edit] : list_alternatives(shrunk, subject, tester.get_contract())) {
    const std::optional<Case> variant = edit(shrunk);
    const ProbeResult result =
        confirm_with_samples(tester.test(variant), sample_count, [&](int sample) {
          const std::optional<Case> grown = sample == 0 ? variant : tester.grow_sizes(*variant);
          return tester.depends_on_values() || sample % 2 == 0 ? tester.test_fresh(grown)
                                                               : tester.test_generated(grown);
        });
    if (result == ProbeResult::fails) results.failing.push_back(value);
    if (result == ProbeResult::passes) results.passing.push_back(value);
  }
  return results;
}

// "subject==a|b" or "subject!=c", whichever is shorter.
void add_choice_need(VariantTester& tester, std::string_view subject, NeedTexts& needs) {
  const auto [failing, passing] = test_alternatives(tester, subject);
  if (failing.empty() || passing.empty()) return;
  const bool is_post_op = subject == "post_ops";
  const bool lists_passing = passing.size() < failing.size() && !is_post_op;
  needs.push_back(
      fmt::format("{}{}{}{}", subject, is_post_op ? ".any" : "",
                  lists_passing ? "!=" : "==", join(lists_passing ? passing : failing, "|")));
}

// "alpha==0" if no other value fails, or "beta<=0" if the sign decides.
void add_real_need(VariantTester& tester, const ParamSpec& spec, NeedTexts& needs) {
  constexpr size_t min_passing_count = 3;
  const double value = tester.get_case().real(spec.name);
  // Kernels have paths of their own for 0 and 1; any other equality would be an accident.
  const bool is_special = value == 0 || value == 1;
  if (!spec.optional || !(is_special || value < 0)) return;
  // Any other value changes the results, and so may lose a failure that depends on them by chance.
  if (tester.is_sporadic() && value == spec.simplest) return;
  const auto [failing, passing] = test_alternatives(tester, spec.name);
  if (failing.empty() || passing.size() < min_passing_count) return;
  const auto all_have_sign = [](const std::vector<std::string>& values, double sign) {
    return std::ranges::all_of(
        values, [=](const std::string& text) { return *parse_number(text) * sign >= 0; });
  };
  if (is_special && failing.size() == 1) {
    needs.push_back(fmt::format("{}=={}", spec.name, failing[0]));
  } else if (all_have_sign(failing, -1) && all_have_sign(passing, 1)) {
    needs.push_back(fmt::format("{}<=0", spec.name));
  }
}

// Ranks, numbers of varying dims, and traits: what the shrunk case has beyond the plain op.
NeedTexts list_structural_candidates(const Case& shrunk) {
  const Op& op = *shrunk.op;
  NeedTexts candidates;
  const auto add_varying_count = [&](std::string_view subject) {
    const int64_t count = count_varying(shrunk, subject);
    const std::string text = fmt::format("{}.varying>={}", subject, count);
    if (count >= 2 && !std::ranges::contains(candidates, text)) candidates.push_back(text);
  };
  if (shrunk.list_length() > std::max<size_t>(op.min_list_length, 1)) {
    const ParamSpec& list = *std::ranges::find(op.params, true, &ParamSpec::list);
    candidates.push_back(fmt::format("{}.rank>={}", list.name, shrunk.list_length()));
  }
  for (const ParamSpec& spec : op.params) {
    if (spec.kind == ParamKind::size && spec.list) add_varying_count(spec.name);
  }
  for (const OperandSpec& spec : shrunk.operand_specs()) {
    if (spec.role == Role::side && spec.broadcast_dims)
      add_varying_count(get_trait_operand_name(spec.name));
  }
  candidates.append_range(CaseFeatures(shrunk, false).get_traits());
  return candidates;
}

NeedTexts find_structural_needs(VariantTester& tester, Probe& fresh_probe) {
  const Case& shrunk = tester.get_case();
  const Trigger candidates(list_structural_candidates(shrunk), *shrunk.op);
  const size_t trait_count = CaseFeatures(shrunk, false).get_traits().size();
  NeedTexts needs;
  for (const auto& [need, variants] : std::views::zip(
           candidates.needs, make_violating_cases(shrunk, candidates, tester.get_contract()))) {
    bool has_evidence = false;
    bool is_refuted = false;
    for (const Case& variant : variants) {
      // Dropping the one blocked or padded dim says nothing about the rank.
      if (need.text.contains(".rank") &&
          CaseFeatures(variant, false).get_traits().size() < trait_count)
        continue;
      // The failing case may have left state behind, such as a cached kernel, that fails the
      // variant. The fresh process also clears it.
      ProbeResult result = test_removal(tester, variant);
      if (result == ProbeResult::fails && tester.test(variant) == ProbeResult::fails)
        result = fresh_probe(tester.apply_data(variant));
      // A library can reach one implementation from several layouts, so for those this is no
      // evidence.
      const bool selects_implementation = need.is_option() && tester.passes_elsewhere(variant);
      has_evidence |= result != ProbeResult::unknown || selects_implementation;
      is_refuted |= result == ProbeResult::fails;
    }
    if (has_evidence && !is_refuted) needs.push_back(need.text);
  }
  return needs;
}

NeedTexts find_value_needs(VariantTester& tester) {
  if (!tester.depends_on_values()) return {};
  NeedTexts needs;
  ValueClasses remaining = tester.get_value_classes();
  // Strongest first, so that the classes which a need implies are not listed beside it.
  std::vector<size_t> order =
      std::views::iota(size_t{0}, get_value_class_count()) | std::ranges::to<std::vector>();
  std::ranges::stable_sort(order, std::greater(),
                           [](size_t index) { return std::popcount(get_implied_classes(index)); });
  for (const size_t index : order) {
    const ValueClasses single_class = 1U << index;
    if (!(remaining & single_class)) continue;
    const Case variant = remove_value_classes(tester.get_case(), single_class);
    const ProbeResult result = test_removal(tester, variant, single_class);
    if (result == ProbeResult::fails || result == ProbeResult::unknown) continue;
    needs.emplace_back(get_value_class_name(index));
    remaining &= ~get_implied_classes(index);
  }
  if (needs.empty()) needs.emplace_back(Need::specific_values_text);
  return needs;
}

// "stride" adds nothing to "stride.any>=2", nor "bias.varying" to "bias.varying>=2".
bool is_implied_by(const Need& need, const Need& other, const Op& op) {
  if (!need.condition || other.text == need.text) return false;
  const Condition& condition = *need.condition;
  if (other.kind == Need::Kind::varying_count) {
    return need.text == other.subject + ".varying" || need.text == other.subject ||
           (need.subject == other.subject && condition.aspect == "any" &&
            condition.relation == Relation::at_least &&
            condition.numbers[0] ==
                std::ranges::find(op.params, need.subject, &ParamSpec::name)->simplest + 1);
  }
  return condition.relation == Relation::has_trait && other.subject == need.subject &&
         other.condition->relation != Relation::at_most;
}

}  // namespace

Trigger infer_trigger(VariantTester& tester, Probe& fresh_probe) {
  const Case& shrunk = tester.get_case();
  const Op& op = *shrunk.op;
  // Structure and values come first: they are the cheapest to test, should the budget run out.
  const NeedTexts structural_needs = find_structural_needs(tester, fresh_probe);
  const NeedTexts value_needs = find_value_needs(tester);
  NeedTexts needs;
  // Changing the last call alone would make it differ from an earlier call that must match it.
  if (shrunk.earlier.empty()) {
    const NeedTexts size_needs = find_size_needs(tester);
    add_choice_need(tester, "types", needs);
    needs.append_range(size_needs);
    for (const ParamSpec& spec : op.params) {
      if (spec.kind == ParamKind::choice) add_choice_need(tester, spec.name, needs);
      if (spec.kind == ParamKind::real) add_real_need(tester, spec, needs);
    }
    add_choice_need(tester, "post_ops", needs);
  }
  needs.append_range(structural_needs);
  needs.append_range(value_needs);

  const Trigger all(needs, op);
  const CaseFeatures features(shrunk, !tester.depends_on_values());
  Trigger trigger;
  for (const Need& need : all.needs) {
    const auto implies_it = [&](const Need& other) { return is_implied_by(need, other, op); };
    if (need.holds(features) && std::ranges::none_of(all.needs, implies_it))
      trigger.needs.push_back(need);
  }
  return trigger;
}

}  // namespace isadiff
