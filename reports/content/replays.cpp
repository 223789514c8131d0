#include "reports/content/replays.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/content/phrases.hpp"

namespace isadiff {
namespace {

constexpr size_t most_cases_shown_in_full = 10;

using Rows = std::vector<ReplayRow>;

bool diverges(const ReplayRow& row) { return is_checked(row.verdict) && !is_pass(row.verdict); }

Line outcome_line(const Rows& alike) {
  const ReplayRow& first = alike[0];
  std::vector<Lane> lanes;
  for (const ReplayRow& row : alike) lanes.push_back(row.lane);
  Phrase verdict{fmt::format("{:9}", name_of(first.verdict)),
                 verdict_phrase(first.verdict, is_defect(first.verdict)).tone};
  return {verdict, {lanes_text(lanes)}, {first.implementation}, {first.detail}};
}

// Lanes with the same outcome share a line. Why a tier did not run is said once, elsewhere.
Article case_entry(Rows rows, bool name_passing_implementations) {
  Article entry{.heading = {{rows[0].origin}, {rows[0].summary}}};
  std::erase_if(rows, [](const ReplayRow& row) { return row.verdict == Verdict::not_run; });
  for (ReplayRow& row : rows) {
    if (row.verdict > Verdict::within || name_passing_implementations) continue;
    row.implementation.clear();
    row.detail.clear();
  }
  const auto outcome = [](const ReplayRow& row) {
    return fmt::format("{}\n{}\n{}", name_of(row.verdict), row.implementation, row.detail);
  };
  for (const bool wrong : {true, false}) {
    for (const Rows& alike : grouped(rows, outcome)) {
      if (diverges(alike[0]) == wrong) entry.lines.push_back(outcome_line(alike));
    }
  }
  if (rows.empty()) entry.say("not-run", Tone::unchecked);
  return entry;
}

}  // namespace

Section replays_section(const Result& result) {
  const std::vector<Rows> cases =
      grouped(result.replayed, [](const ReplayRow& row) { return row.origin; });
  const bool few = cases.size() <= most_cases_shown_in_full;
  const auto ran_nowhere = [](const Rows& rows) {
    return std::ranges::none_of(rows, is_checked, &ReplayRow::verdict);
  };
  // A nightly job replays many cases that were saved for other targets.
  const size_t idle = std::ranges::count_if(cases, ran_nowhere);
  Section section;
  int64_t diverging = 0;
  for (const Rows& rows : cases) {
    const bool wrong = std::ranges::any_of(rows, diverges);
    const bool tolerated = std::ranges::contains(rows, Verdict::tolerated, &ReplayRow::verdict);
    diverging += wrong;
    if (few || wrong || tolerated || (ran_nowhere(rows) && idle <= most_cases_shown_in_full))
      section.entries.push_back(case_entry(rows, few));
  }
  section.title = "Replayed " + counted(std::ssize(cases), "case");
  if (few) return section;
  section.entries.push_back(
      {.heading = {
           {fmt::format("Of {} cases, {} diverge, {} pass wherever they ran, and {} ran "
                        "nowhere{}.",
                        cases.size(), diverging, cases.size() - diverging - idle, idle,
                        idle > most_cases_shown_in_full ? "; report.json names them" : "")}}});
  return section;
}

}  // namespace isadiff
