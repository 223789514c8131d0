#include "harness/check/attendance.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/ops.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

std::string idle_name(std::string_view kind, std::string_view name) {
  return fmt::format("the {} {} was asked for, and was not checked", kind, name);
}

}  // namespace

bool Attendance::any_check(const std::function<bool(const Site&)>& is_wanted) const {
  return std::ranges::any_of(checked_, [&](const auto& entry) { return is_wanted(*entry.first); });
}

bool Attendance::checked_types(const std::string& pattern) const {
  return any_check([&](const Site& site) {
    return std::ranges::any_of(checked_.at(&site), [&](const std::string& types) {
      return types_match({&pattern, 1}, types, site.contract->op());
    });
  });
}

// Not every target has every tier. But some target must have checked each named tier, and each
// target that has the tier must have been able to run it.
std::vector<std::string> Attendance::idle_tiers() const {
  std::vector<std::string> sentences;
  for (const Tier tier : roster_.named_tiers()) {
    std::map<std::string, bool> runs_by_target;
    for (const Seat& seat : roster_.seats()) {
      if (seat.lane.tier == tier) runs_by_target[seat.lane.target] |= seat.obstacle.empty();
    }
    if (!any_check([&](const Site& site) { return site.kernel->tier == tier; })) {
      sentences.push_back(idle_name("tier", name_of(tier)) +
                          (runs_by_target.empty() ? ": no chosen kernel has it" : ""));
      continue;
    }
    for (const auto& [target, runs] : runs_by_target) {
      if (!runs) sentences.push_back(idle_name("tier", name_of(tier)) + " on " + target);
    }
  }
  return sentences;
}

std::vector<std::string> Attendance::idle_names() const {
  const Selection& named = roster_.selection();
  std::vector<std::string> sentences = idle_tiers();
  const auto require = [&](bool checked, const char* kind, std::string_view name) {
    const std::string sentence = idle_name(kind, name);
    if (!checked && !std::ranges::contains(sentences, sentence)) sentences.push_back(sentence);
  };
  for (const std::string& target : named.targets) {
    const auto is_of_target = [&](const Site& site) {
      return roster_.seats()[site.lane].lane.target == target;
    };
    require(any_check(is_of_target), "target", target);
  }
  for (const std::string& name : named.kernels) {
    require(any_check([&](const Site& site) { return site.kernel->name == name; }), "kernel", name);
  }
  for (const std::string& name : named.ops) {
    const std::string_view op = find_op(name).name;
    require(any_check([&](const Site& site) { return site.kernel->op == op; }), "op", op);
  }
  for (const std::string& pattern : named.types) {
    require(checked_types(lowercase(pattern)), "type", pattern);
  }
  return sentences;
}

std::vector<std::string> Attendance::lost_lanes() const {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> by_target_and_reason;
  for (size_t lane = 0; lane < roster_.seats().size(); ++lane) {
    const Seat& seat = roster_.seats()[lane];
    if (!seat.broken && !lost_.contains(lane)) continue;
    const std::string& reason = seat.broken ? seat.obstacle : lost_.at(lane);
    by_target_and_reason[{seat.lane.target, reason}].push_back(seat.lane.name());
  }
  std::vector<std::string> sentences;
  for (const auto& [key, lanes] : by_target_and_reason) {
    sentences.push_back(
        fmt::format("{} missed checks on {}: {}", key.first, join(lanes, " "), key.second));
  }
  return sentences;
}

std::vector<std::string> Attendance::absences() const {
  std::vector<std::string> sentences = lost_lanes();
  std::ranges::move(idle_names(), std::back_inserter(sentences));
  if (checked_.empty()) sentences.emplace_back("nothing was checked");
  return sentences;
}

}  // namespace isadiff
