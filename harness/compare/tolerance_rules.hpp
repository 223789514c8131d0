// Which tolerance applies to which check.
#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "cases/result.hpp"
#include "harness/compare/tolerance.hpp"

namespace isadiff {

class JsonField;

struct ToleranceSetting {
  std::string_view name;
  std::optional<double> Tolerance::* field;
  double highest;
  const char* help;

  // A number or a percentage, from 0 to `highest`.
  double parse(std::string_view text) const;

  std::string get_flag() const;
  bool is_limit() const { return field != &Tolerance::report_limit; }
};

inline constexpr std::array<ToleranceSetting, 6> tolerance_settings{{
    {"atol", &Tolerance::atol, HUGE_VAL, "Absolute error to allow, in place of the derived bound"},
    {"rtol", &Tolerance::rtol, HUGE_VAL, "Relative error to allow, likewise"},
    {"ulp", &Tolerance::ulp, HUGE_VAL, "Units in the last place to allow, likewise"},
    {"mismatch_rate", &Tolerance::mismatch_rate, 1, "Share of outliers to tolerate: 0.01 or 1%"},
    {"max_outlier", &Tolerance::max_outlier, HUGE_VAL, "Largest relative error of such outliers"},
    {"report_limit", &Tolerance::report_limit, 1e6, "Mismatches to print (default 10)"},
}};

class ToleranceRules {
 public:
  // What a check is; a rule that names a part which is left empty does not apply.
  struct Scope {
    std::string op{};
    std::string dtype{};
    std::string target{};
    std::string tier{};

    auto operator<=>(const Scope&) const = default;
  };

  // `source` names the file, or the text's origin, in reports.
  static ToleranceRules parse(const JsonField& root, const std::string& source);

  // Applies everywhere. For each setting, the last rule that applies and has it wins.
  void add(const Tolerance& tolerance, std::string source) {
    rules_.push_back({{}, tolerance, std::move(source)});
  }

  Tolerance at(const Scope& scope) const;

  // The limits that apply to `scope` and their sources, with counts of zero; empty if none applies.
  std::optional<ToleranceUsage> describe_at(const Scope& scope) const;

  // Appends to `usages`, with counts of zero, each rule that supplies no limit to any of `scopes`.
  void add_unused_rules(std::span<const Scope> scopes, std::vector<ToleranceUsage>& usages) const;

  // Each rule that has limits, without its source: "--ulp 64 (op softmax)".
  std::vector<std::string> format_rules() const;

  // The limits of all rules, as text that parse() accepts.
  std::string format_json() const;

 private:
  struct Rule {
    Scope scope;
    Tolerance tolerance;
    std::string source;
  };

  // The rule that supplies `setting` to `scope`, or null.
  const Rule* find_rule(const Scope& scope, const ToleranceSetting& setting) const;
  bool supplies_limit(const Rule& rule, const Scope& scope) const;

  std::vector<Rule> rules_;
};

ToleranceRules::Scope make_tolerance_scope(const Case& c, const Lane& lane);

// The limits of `tolerance` as flags: "--atol 0.01 --ulp 4".
std::string format_limits(const Tolerance& tolerance);

}  // namespace isadiff
