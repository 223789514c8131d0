#include "reports/content/phrases.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cases/text.hpp"

namespace isadiff {

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string percent(double fraction) {
  if (!std::isfinite(fraction)) return "infinite";
  const double value = 100 * fraction;
  return value >= 100 && value < 1e6 ? fmt::format("{:.0f}%", value)
                                     : fmt::format("{:.3g}%", value);
}

std::string listed(std::span<const std::string> words, size_t limit) {
  if (words.size() > limit) {
    return fmt::format("{} and {} more", join(words.first(limit), ", "), words.size() - limit);
  }
  if (words.size() < 2) return join(words, "");
  return join(words.first(words.size() - 1), ", ") + " and " + words.back();
}

std::vector<std::string> distinct(const std::vector<std::string>& words) {
  std::vector<std::string> firsts;
  for (const auto& same : grouped(words, std::identity())) firsts.push_back(same[0]);
  return firsts;
}

std::string lane_label(const Lane& lane) {
  const bool native = lane.via.empty() || lane.via == "native";
  return native ? lane.name() : fmt::format("{} ({})", lane.name(), lane.via);
}

std::string lanes_text(std::span<const Lane> lanes, std::string_view implied_target) {
  const std::vector<Lane> all(lanes.begin(), lanes.end());
  std::vector<std::string> targets;
  for (const auto& group : grouped(all, [](const Lane& lane) { return lane.target; })) {
    std::vector<std::string> words;
    if (group[0].target != implied_target) words.push_back(group[0].target);
    for (const auto& same : grouped(group, lane_label)) words.push_back(lane_label(same[0]));
    targets.insert(group[0].target == implied_target ? targets.begin() : targets.end(),
                   join(words, " "));
  }
  return join(targets, "; ");
}

Phrase verdict_phrase(Verdict verdict, bool fails) {
  std::string name(name_of(verdict));
  if (!is_checked(verdict)) return {name, Tone::unchecked};
  if (verdict <= Verdict::within) return {name, Tone::pass};
  if (!fails || is_pass(verdict)) return {name, Tone::flagged};
  for (char& letter : name) letter = std::toupper(letter);
  return {name, Tone::fail};
}

}  // namespace isadiff
