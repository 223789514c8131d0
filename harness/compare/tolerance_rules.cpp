#include "harness/compare/tolerance_rules.hpp"

#include <algorithm>
#include <ranges>

#include "cases/describe.hpp"
#include "cases/input_error.hpp"
#include "cases/json_field.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "cases/tier.hpp"

namespace isadiff {
namespace {

constexpr std::array<std::pair<std::string_view, std::string ToleranceRules::Scope::*>, 4>
    scope_fields{{{"op", &ToleranceRules::Scope::op},
                  {"dtype", &ToleranceRules::Scope::dtype},
                  {"target", &ToleranceRules::Scope::target},
                  {"tier", &ToleranceRules::Scope::tier}}};

// " (op softmax, tier avx2)", or "" for a rule that applies everywhere.
std::string format_scope(const ToleranceRules::Scope& scope) {
  std::vector<std::string> parts;
  for (const auto& [key, field] : scope_fields) {
    if (!(scope.*field).empty()) parts.push_back(fmt::format("{} {}", key, scope.*field));
  }
  return parts.empty() ? "" : " (" + join(parts, ", ") + ")";
}

bool covers_scope(const ToleranceRules::Scope& rule_scope, const ToleranceRules::Scope& scope) {
  return std::ranges::all_of(scope_fields | std::views::values, [&](const auto field) {
    const std::string& required = rule_scope.*field;
    return required.empty() || required == scope.*field ||
           (scope.*field).starts_with(required + ":");
  });
}

ToleranceRules::Scope read_scope(const JsonField& rule) {
  ToleranceRules::Scope scope;
  if (const auto op = rule.find("op")) {
    const std::string name = op->text();
    scope.op = within(op->path(), [&] { return find_op(name).name; });
  }
  if (const auto dtype = rule.find("dtype")) {
    scope.dtype = lowercase(dtype->text());
    within(dtype->path(), [&] { parse_dtypes(scope.dtype); });
  }
  if (const auto target = rule.find("target")) scope.target = target->text();
  if (const auto tier = rule.find("tier"))
    scope.tier = tier_names[tier->name_among("tier", tier_names)];
  return scope;
}

}  // namespace

double ToleranceSetting::parse(std::string_view text) const {
  const bool percent = text.ends_with('%');
  const double number = parse_number(text.substr(0, text.size() - percent)).value_or(-1);
  const double value = percent ? number / 100 : number;
  if (!(value >= 0 && value <= highest && std::isfinite(value))) {
    refuse("'{}' is not a number from 0{}", text,
           std::isinf(highest) ? " up" : fmt::format(" to {}", highest));
  }
  return value;
}

std::string ToleranceSetting::get_flag() const {
  std::string flag = fmt::format("--{}", name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

ToleranceRules::Scope make_tolerance_scope(const Case& c, const Lane& lane) {
  return {std::string(c.op->name), c.types(), lane.target, std::string(name_of(lane.tier))};
}

std::string format_limits(const Tolerance& tolerance) {
  std::vector<std::string> flags;
  for (const ToleranceSetting& setting : tolerance_settings) {
    const std::optional<double>& value = tolerance.*setting.field;
    if (value && setting.is_limit())
      flags.push_back(fmt::format("{} {}", setting.get_flag(), *value));
  }
  return join(flags, " ");
}

ToleranceRules ToleranceRules::parse(const JsonField& root, const std::string& source) {
  std::vector<std::string_view> keys{"op", "dtype", "target", "tier", "note"};
  for (const ToleranceSetting& setting : tolerance_settings) keys.push_back(setting.name);
  ToleranceRules rules;
  for (size_t index = 0; index < (root.is_array() ? root.size() : 1); ++index) {
    const JsonField field = root.is_array() ? root[index] : root;
    field.allow_only(keys);
    Rule rule{read_scope(field), {}, fmt::format("rule {} of {}", index + 1, source)};
    for (const ToleranceSetting& setting : tolerance_settings) {
      const auto value = field.find(setting.name);
      if (!value) continue;
      const std::string text =
          value->is_text() ? value->text() : number_text(value->number(), DType::f64);
      rule.tolerance.*setting.field = within(value->path(), [&] { return setting.parse(text); });
    }
    rules.rules_.push_back(std::move(rule));
  }
  return rules;
}

const ToleranceRules::Rule* ToleranceRules::find_rule(const Scope& scope,
                                                      const ToleranceSetting& setting) const {
  for (const Rule& rule : rules_ | std::views::reverse) {
    if (rule.tolerance.*setting.field && covers_scope(rule.scope, scope)) return &rule;
  }
  return nullptr;
}

bool ToleranceRules::supplies_limit(const Rule& rule, const Scope& scope) const {
  return std::ranges::any_of(tolerance_settings, [&](const ToleranceSetting& setting) {
    return setting.is_limit() && find_rule(scope, setting) == &rule;
  });
}

Tolerance ToleranceRules::at(const Scope& scope) const {
  Tolerance tolerance;
  for (const ToleranceSetting& setting : tolerance_settings) {
    if (const Rule* rule = find_rule(scope, setting))
      tolerance.*setting.field = rule->tolerance.*setting.field;
  }
  return tolerance;
}

std::optional<ToleranceUsage> ToleranceRules::describe_at(const Scope& scope) const {
  std::vector<std::string> sources;
  for (const Rule& rule : rules_) {
    if (supplies_limit(rule, scope)) sources.push_back(rule.source + format_scope(rule.scope));
  }
  if (sources.empty()) return std::nullopt;
  return ToleranceUsage{format_limits(at(scope)), join(sources, " and ")};
}

void ToleranceRules::add_unused_rules(std::span<const Scope> scopes,
                                      std::vector<ToleranceUsage>& usages) const {
  for (const Rule& rule : rules_) {
    const auto uses_rule = [&](const Scope& scope) { return supplies_limit(rule, scope); };
    if (rule.tolerance.has_limits() && std::ranges::none_of(scopes, uses_rule))
      usages.push_back({format_limits(rule.tolerance), rule.source + format_scope(rule.scope)});
  }
}

std::vector<std::string> ToleranceRules::format_rules() const {
  std::vector<std::string> descriptions;
  for (const Rule& rule : rules_) {
    if (rule.tolerance.has_limits())
      descriptions.push_back(format_limits(rule.tolerance) + format_scope(rule.scope));
  }
  return descriptions;
}

std::string ToleranceRules::format_json() const {
  std::vector<std::string> objects;
  for (const Rule& rule : rules_) {
    if (!rule.tolerance.has_limits()) continue;
    std::vector<std::string> members;
    for (const auto& [key, field] : scope_fields) {
      if (!(rule.scope.*field).empty())
        members.push_back(fmt::format(R"("{}":{})", key, json_string(rule.scope.*field)));
    }
    for (const ToleranceSetting& setting : tolerance_settings) {
      const std::optional<double>& value = rule.tolerance.*setting.field;
      if (value && setting.is_limit())
        members.push_back(fmt::format(R"("{}":{})", setting.name, *value));
    }
    objects.push_back("{" + join(members, ",") + "}");
  }
  return "[" + join(objects, ",") + "]";
}

}  // namespace isadiff
