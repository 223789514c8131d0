#include "harness/shrink/size_needs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cases/text.hpp"
#include "generators/conform.hpp"

namespace isadiff {
namespace {

using FailsBySize = std::map<int64_t, bool>;

// A condition that was fitted to one entry of one parameter.
struct SizeRule {
  size_t param;
  size_t entry;
  Condition condition;

  bool is_lower_bound() const { return condition.relation == Relation::at_least; }
};

std::optional<Case> set_size(const Case& c, size_t param, size_t entry, double size) {
  return edit_within_budget(c, [&](Case& changed) { changed.params[param][entry] = size; });
}

SizeRule make_rule(const Case& c, size_t param, size_t entry, std::string_view test) {
  const ParamSpec& spec = c.op->params[param];
  return {param, entry, {fmt::format("{}{}{}", spec.name, spec.list ? ".any" : "", test), *c.op}};
}

// "%8==5|6", if failing is a function of the remainder and recurs one period later.
std::optional<std::string> fit_remainder_rule(const FailsBySize& results) {
  for (const int64_t period : {2, 3, 4, 6, 8, 12, 16, 32, 64}) {
    std::map<int64_t, bool> by_remainder;
    bool recurs = false;
    const bool is_periodic = std::ranges::all_of(results, [&](const auto& result) {
      const auto [first, is_new] = by_remainder.emplace(result.first % period, result.second);
      recurs |= !is_new && result.second;
      return first->second == result.second;
    });
    if (!is_periodic || !recurs) continue;
    std::array<Dims, 2> remainders;
    for (const auto& [remainder, fails] : by_remainder) remainders[fails].push_back(remainder);
    const bool most_fail = remainders[true].size() > remainders[false].size();
    return fmt::format("%{}{}{}", period,
                       most_fail ? "!=" : "==", join(remainders[!most_fail], "|"));
  }
  return std::nullopt;
}

class SizeNeedFinder {
 public:
  explicit SizeNeedFinder(VariantTester& tester) : tester_(tester), shrunk_(tester.get_case()) {}

  std::vector<std::string> find_needs() {
    // Lower bounds come first: they are the cheapest to probe, should the budget run out.
    for_each_size([&](size_t param, size_t entry) { fit_lower_bound(param, entry); });
    for_each_size([&](size_t param, size_t entry) { fit_upper_rule(param, entry); });
    std::ranges::stable_sort(rules_, {}, &SizeRule::param);
    for (size_t index = 0; index < rules_.size();) {
      if (is_confirmed(rules_[index])) {
        ++index;
      } else if (!weaken_lower_bound(rules_[index])) {
        rules_.erase(rules_.begin() + index);
      }
    }
    std::vector<std::string> needs;
    for (const SizeRule& rule : rules_) {
      if (!is_implied(rule) && !std::ranges::contains(needs, rule.condition.text))
        needs.push_back(rule.condition.text);
    }
    return needs;
  }

 private:
  const ParamSpec& get_spec(size_t param) const { return shrunk_.op->params[param]; }

  void for_each_size(const std::function<void(size_t, size_t)>& action) const {
    for (size_t param = 0; param < shrunk_.params.size(); ++param) {
      if (get_spec(param).kind != ParamKind::size) continue;
      for (size_t entry = 0; entry < shrunk_.params[param].size(); ++entry) {
        if (shrunk_.params[param][entry] >= 0) action(param, entry);
      }
    }
  }

  double round_up_to_contract(size_t param, double size) const {
    return nearest_allowed(tester_.get_contract(), get_spec(param), size).value_or(size);
  }

  void fit_lower_bound(size_t param, size_t entry) {
    const double size = shrunk_.params[param][entry];
    const double simplest = get_spec(param).simplest;
    bool has_evidence = false;
    for (const double smaller : {simplest, std::floor(size / 2), size - 1}) {
      const double allowed = round_up_to_contract(param, std::max(smaller, simplest));
      if (allowed >= size) continue;
      const ProbeResult result = tester_.test(set_size(shrunk_, param, entry, allowed));
      if (result == ProbeResult::fails) return;
      has_evidence |= result != ProbeResult::unknown;
    }
    if (has_evidence) rules_.push_back(make_rule(shrunk_, param, entry, fmt::format(">={}", size)));
  }

  void fit_upper_rule(size_t param, size_t entry) {
    const auto size = static_cast<int64_t>(shrunk_.params[param][entry]);
    const auto step = std::max<int64_t>(round_up_to_contract(param, size + 1) - size, 1);
    FailsBySize results{{size, true}};
    const auto test_size = [&](int64_t larger) {
      const ProbeResult result = tester_.test(set_size(shrunk_, param, entry, larger));
      if (result == ProbeResult::fails || result == ProbeResult::passes)
        results[larger] = result == ProbeResult::fails;
    };
    for (const int64_t distance : {1, 2, 3, 7, 15, 16, 64}) test_size(size + distance * step);
    const auto find_first_pass = [&] {
      return std::ranges::find(results, false, &FailsBySize::value_type::second);
    };
    if (find_first_pass() == results.end()) return;
    for (int64_t distance = 4; distance <= 32; ++distance) test_size(size + distance * step);

    const auto first_pass = find_first_pass();
    std::optional<std::string> test = fit_remainder_rule(results);
    if (std::none_of(first_pass, results.end(), [](const auto& result) { return result.second; })) {
      const int64_t largest = first_pass->first - step;
      test = fmt::format("{}{}", largest == size ? "==" : "<=", largest);
    }
    if (test) rules_.push_back(make_rule(shrunk_, param, entry, *test));
  }

  // Nothing if no size in reach satisfies `accepts`.
  std::optional<double> draw_size(size_t param, double size, int64_t reach,
                                  const std::function<bool(double)>& accepts) {
    Draw& draw = tester_.get_random_source();
    const auto simplest = static_cast<int64_t>(get_spec(param).simplest);
    for (int attempt = 0; attempt < 64; ++attempt) {
      const int64_t limit = draw.percent(50) ? size + 8 : 2 * size + reach;
      int64_t drawn = draw.between(simplest, std::max(limit, simplest));
      // Whole vectors and blocks take paths of their own.
      if (drawn >= 32 && draw.percent(40)) drawn -= drawn % draw.pick({16, 32});
      if (const double allowed = round_up_to_contract(param, drawn); accepts(allowed))
        return allowed;
    }
    return std::nullopt;
  }

  // Draws new values for the sizes that have rules. They satisfy every rule but `violated`.
  std::optional<Case> draw_case(const Case& base, const SizeRule* violated) {
    std::vector<std::vector<double>> params = base.params;
    bool is_feasible = true;
    for_each_size([&](size_t param, size_t entry) {
      const auto is_own = [&](const SizeRule& rule) {
        return rule.param == param && rule.entry == entry;
      };
      const auto satisfies_own_rules = [&](double size) {
        return std::ranges::all_of(rules_, [&](const SizeRule& rule) {
          return &rule == violated || !is_own(rule) || rule.condition.accepts(size);
        });
      };
      double& size = params[param][entry];
      const double original = shrunk_.params[param][entry];
      if (violated && violated->param == param &&
          (is_own(*violated) || violated->condition.accepts(size))) {
        const auto violates = [&](double drawn) { return !violated->condition.accepts(drawn); };
        std::optional<double> drawn = draw_size(param, original, 130, [&](double candidate) {
          return violates(candidate) && satisfies_own_rules(candidate);
        });
        if (!drawn) drawn = draw_size(param, original, 130, violates);
        is_feasible &= drawn.has_value();
        size = drawn.value_or(size);
      } else if (std::ranges::any_of(rules_, is_own)) {
        const bool keeps_size = tester_.get_random_source().percent(30);
        size = keeps_size ? original
                          : draw_size(param, original, 24, satisfies_own_rules).value_or(original);
      }
    });
    if (!is_feasible) return std::nullopt;
    std::optional<Case> drawn =
        edit_within_budget(base, [&](Case& changed) { changed.params = params; });
    if (drawn && violated && violated->condition.holds(*drawn, {})) return std::nullopt;
    return drawn;
  }

  // `counterexample` violates `rule` and fails. It does not refute the rule if it has a cause of
  // its own: one that needs its other sizes, and is independent of the size in the rule.
  bool has_independent_cause(const Case& counterexample, const SizeRule& rule) {
    const auto restore_other_sizes = [&](Case& changed) {
      const std::vector<double> own_sizes = changed.params[rule.param];
      changed.params = shrunk_.params;
      changed.params[rule.param] = own_sizes;
    };
    const std::optional<Case> restored = edit_within_budget(counterexample, restore_other_sizes);
    if (restored &&
        (restored->params == counterexample.params || tester_.test(restored) == ProbeResult::fails))
      return false;
    const double size = counterexample.params[rule.param][rule.entry];
    const double simplest = get_spec(rule.param).simplest;
    return std::ranges::none_of(
        std::array{simplest, size + 1, size + 5, 4 * size + 3}, [&](double other) {
          const double allowed = round_up_to_contract(rule.param, other);
          return tester_.test(set_size(counterexample, rule.param, rule.entry, allowed)) ==
                 ProbeResult::passes;
        });
  }

  bool is_confirmed(const SizeRule& rule) {
    const bool is_sporadic = tester_.is_sporadic();
    // The other sizes can make up for a bound, as in a product or a window that must fit its input.
    const bool is_least_bound =
        rule.is_lower_bound() && rule.condition.numbers[0] == get_spec(rule.param).simplest + 1;
    const int sample_count = is_sporadic ? 64 : (rule.is_lower_bound() ? 16 : 32);
    const auto draw_sample = [&](bool grows, const SizeRule* violated) {
      // Many draws are invalid, or over the budget.
      std::optional<Case> drawn;
      for (int attempt = 0; attempt < 4 && !drawn; ++attempt) {
        const std::optional<Case> base = grows ? tester_.grow_sizes(shrunk_) : shrunk_;
        if (base) drawn = draw_case(*base, violated);
      }
      return drawn;
    };
    int tested_count = 0;
    for (int sample = 0; sample < sample_count; ++sample) {
      const std::optional<Case> variant =
          draw_sample(is_sporadic || (!is_least_bound && sample % 2 == 1), &rule);
      const ProbeResult result = tester_.test_fresh(variant);
      tested_count += result != ProbeResult::unknown;
      if (result != ProbeResult::fails) continue;
      if (is_sporadic || !has_independent_cause(*variant, rule)) return false;
    }
    if (tested_count == 0) return false;
    if (!is_sporadic) return true;
    // Passes outside the rule are no evidence unless fresh cases inside it often fail.
    constexpr int min_failure_count = 12;
    int failure_count = 0;
    for (int sample = 0; sample < sample_count && failure_count < min_failure_count; ++sample)
      failure_count += tester_.test_fresh(draw_sample(true, nullptr)) == ProbeResult::fails;
    return failure_count == min_failure_count;
  }

  // A bound that does not hold may still mean that the size must not be the simplest.
  bool weaken_lower_bound(SizeRule& rule) const {
    const double least_bound = get_spec(rule.param).simplest + 1;
    if (!rule.is_lower_bound() || rule.condition.numbers[0] <= least_bound) return false;
    rule = make_rule(shrunk_, rule.param, rule.entry, fmt::format(">={}", least_bound));
    return true;
  }

  // "n>=5" adds nothing to "n%8==5", or to "n==5".
  bool is_implied(const SizeRule& rule) const {
    if (!rule.is_lower_bound()) return false;
    return std::ranges::any_of(rules_, [&](const SizeRule& other) {
      if (other.param != rule.param || other.condition.text == rule.condition.text) return false;
      for (double size = get_spec(rule.param).simplest; size < rule.condition.numbers[0]; ++size) {
        if (other.condition.accepts(size)) return false;
      }
      return true;
    });
  }

  VariantTester& tester_;
  const Case& shrunk_;
  std::vector<SizeRule> rules_;
};

}  // namespace

std::vector<std::string> find_size_needs(VariantTester& tester) {
  return SizeNeedFinder(tester).find_needs();
}

}  // namespace isadiff
