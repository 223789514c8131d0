#include "harness/campaign/settings_recorder.hpp"

#include <algorithm>

#include "harness/check/environment.hpp"

namespace isadiff {

SettingsRecorder::SettingsRecorder(const Roster& roster, const ToleranceRules& rules)
    : roster_(roster),
      rules_(rules),
      settings_{rules.format_rules(), get_inherited_variables(roster)} {}

void SettingsRecorder::add(const Row& row) {
  if (settings_.tolerances.empty()) return;
  for (const Outcome& outcome : row.outcomes) {
    const Judgement& judgement = outcome.judgement;
    if (!is_checked(judgement.verdict)) continue;
    const Lane& lane = roster_.seats()[outcome.lane].lane;
    CheckCounts& counts = counts_by_scope_[make_tolerance_scope(row.trial.subject(), lane)];
    ++counts.check_count;
    counts.dependent_pass_count += judgement.depends_on_tolerance && !is_defect(judgement.verdict);
  }
}

void SettingsRecorder::write_to(Result& result) const {
  result.runs[0].settings = settings_;
  std::vector<ToleranceUsage>& usages = result.tolerances;
  std::vector<ToleranceRules::Scope> scopes;
  for (const auto& [scope, counts] : counts_by_scope_) {
    const std::optional<ToleranceUsage> described = rules_.describe_at(scope);
    if (!described) continue;
    scopes.push_back(scope);
    auto usage = std::ranges::find_if(usages, [&](const ToleranceUsage& other) {
      return other.settings == described->settings && other.source == described->source;
    });
    if (usage == usages.end()) usage = usages.insert(usage, *described);
    usage->check_count += counts.check_count;
    usage->dependent_pass_count += counts.dependent_pass_count;
  }
  rules_.add_unused_rules(scopes, usages);
}

}  // namespace isadiff
