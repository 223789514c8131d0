#include "reports/content/changes.hpp"

#include <fmt/core.h>

#include "cases/text.hpp"
#include "reports/content/findings.hpp"

namespace isadiff {
namespace {

constexpr std::array<std::string_view, change_kind_names.size()> titles{
    "New findings",   "Changed findings",
    "Fixed findings", "Findings not seen again, but not shown to be fixed",
    "Lost support",   "Changed implementations"};

Article entry_of(const Change& change) {
  const Tone tone = change.worse ? Tone::fail : Tone::plain;
  if (!change.finding) return {.heading = {{change.text, tone}}};
  Article entry = finding_entry(*change.finding, 0, Detail::brief);
  if (change.kind == ChangeKind::fixed) entry.heading[0].tone = Tone::pass;
  if (!change.text.empty()) entry.lines.insert(entry.lines.begin(), {{change.text, Tone::flagged}});
  return entry;
}

}  // namespace

std::vector<Section> change_sections(const Result& result) {
  if (result.baseline.empty()) return {};
  std::vector<Section> sections{{"Since " + result.baseline}};
  std::vector<std::string> totals;
  for (size_t kind = 0; kind < titles.size(); ++kind) {
    Section section{std::string(titles[kind])};
    for (const Change& change : result.changes) {
      if (change.kind == static_cast<ChangeKind>(kind)) section.entries.push_back(entry_of(change));
    }
    if (section.entries.empty()) continue;
    totals.push_back(fmt::format("{}: {}", lowercase(titles[kind]), section.entries.size()));
    sections.push_back(std::move(section));
  }
  sections[0].entries.push_back({.heading = {{totals.empty() ? "no change" : join(totals, "; ")}}});
  return sections;
}

}  // namespace isadiff
