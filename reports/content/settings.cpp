#include "reports/content/settings.hpp"

#include <fmt/core.h>

#include <set>

#include "cases/text.hpp"
#include "reports/content/phrases.hpp"

namespace isadiff {
namespace {

using SettingList = std::vector<std::string> RunSettings::*;

void add_difference_warning(const Result& result, SettingList setting_list, std::string_view noun,
                            std::vector<std::string>& warnings) {
  const auto format_settings = [=](const Run* run) -> std::string {
    if (!run->settings) return "not recorded";
    const std::vector<std::string>& settings = *run->settings.*setting_list;
    return settings.empty() ? "none" : join(settings, ", ");
  };
  std::vector<const Run*> runs;
  for (const Run& run : result.runs) runs.push_back(&run);
  const auto groups = grouped(runs, format_settings);
  if (groups.size() < 2) return;
  constexpr size_t max_named_runs = 20;
  std::vector<std::string> descriptions;
  for (const std::vector<const Run*>& group : groups) {
    std::vector<std::string> names;
    for (const Run* run : group) {
      names.push_back(run->shard_count == 1 ? run->source
                                            : fmt::format("{} (shard {}/{})", run->source,
                                                          run->shard, run->shard_count));
    }
    descriptions.push_back(
        fmt::format("{} in {}", format_settings(group[0]), listed(names, max_named_runs)));
  }
  warnings.push_back(fmt::format("the runs differ in {}: {}", noun, join(descriptions, "; ")));
}

}  // namespace

Section make_tolerance_section(const std::vector<ToleranceUsage>& tolerances) {
  Section section{"Tolerances in force"};
  for (const ToleranceUsage& usage : tolerances) {
    section.entries.push_back(
        {.heading = {{fmt::format("{} from {}:", usage.settings, usage.source), Tone::flagged},
                     {fmt::format("{} of {} passed only through it", usage.dependent_pass_count,
                                  counted(usage.check_count, "check"))}}});
  }
  return section;
}

Section make_environment_section(const Result& result) {
  std::set<std::string> assignments;
  for (const Run& run : result.runs) {
    if (run.settings) assignments.insert_range(run.settings->environment);
  }
  Section section{"Inherited environment variables that can affect kernels"};
  for (const std::string& assignment : assignments)
    section.entries.push_back({.heading = {{assignment}}});
  return section;
}

int64_t count_dependent_passes(const Result& result) {
  int64_t pass_count = 0;
  for (const ToleranceUsage& usage : result.tolerances) pass_count += usage.dependent_pass_count;
  return pass_count;
}

std::vector<std::string> get_settings_warnings(const Result& result) {
  std::vector<std::string> warnings;
  add_difference_warning(result, &RunSettings::tolerances, "tolerance", warnings);
  add_difference_warning(result, &RunSettings::environment, "environment variables", warnings);
  return warnings;
}

}  // namespace isadiff
