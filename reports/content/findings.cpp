#include "reports/content/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/describe.hpp"
#include "cases/text.hpp"
#include "reports/content/comparison.hpp"
#include "reports/content/phrases.hpp"

namespace isadiff {
namespace {

constexpr int most_findings_with_figures = 5;

std::string case_text(const Finding& finding) {
  constexpr size_t most_traits = 4;
  std::string text = finding.shrink_steps > 0
                         ? fmt::format("shrunk to {} in {}", finding.summary,
                                       counted(finding.shrink_steps, "step"))
                         : finding.origin + (finding.summary.empty() ? "" : ": ") + finding.summary;
  if (finding.irrelevant.empty()) return text;
  return fmt::format("{}; {} {} not matter", text, listed(finding.irrelevant, most_traits),
                     finding.irrelevant.size() == 1 ? "does" : "do");
}

void add_other_witnesses(const Finding& finding, Detail detail, Article& entry) {
  const size_t max_shown = detail == Detail::brief ? 4 : finding.witnesses.size();
  for (size_t index = 1; index < std::min(finding.witnesses.size(), max_shown); ++index) {
    const WitnessSummary& witness = finding.witnesses[index];
    entry.say(fmt::format("also: {}{} at {}", witness.symptom,
                          witness.code == finding.code ? "" : " in " + witness.code,
                          witness.summary));
  }
  if (finding.witnesses.size() > max_shown)
    entry.say("also: " + counted(finding.witnesses.size() - max_shown, "more minimal case"));
}

}  // namespace

std::vector<const Finding*> ranked_findings(const Result& result) {
  std::vector<const Finding*> ranked;
  for (const Finding& finding : result.findings) ranked.push_back(&finding);
  // Equals keep their order, which is that of their addresses.
  std::ranges::sort(ranked, [](const Finding* a, const Finding* b) {
    return std::tuple(b->fails(), b->verdict, a) < std::tuple(a->fails(), a->verdict, b);
  });
  return ranked;
}

Line finding_heading(const Finding& finding, int64_t cases) {
  Phrase verdict = verdict_phrase(finding.verdict, finding.fails());
  if (!finding.fails()) verdict.text += finding.known.empty() ? " (allowed)" : " (known)";
  return {verdict,
          {finding.target + " " + finding.op + (finding.types.empty() ? "" : " ") +
           readable_types(finding.types)},
          {lanes_text(finding.lanes, finding.target)},
          {finding.implementation.empty() ? finding.kernel : finding.implementation},
          {cases == 0 ? counted(finding.hits, "case")
                      : fmt::format("{} of {}", finding.hits, counted(cases, "case"))}};
}

Article finding_entry(const Finding& finding, int64_t cases, Detail detail) {
  Article entry{.heading = finding_heading(finding, cases),
                .command = finding.replay,
                .case_file = finding.case_file};
  const auto say_if_given = [&](const char* label, const std::string& text) {
    if (!text.empty()) entry.say(label + text);
  };
  say_if_given("known: ", finding.known);
  entry.say(case_text(finding));
  if (const std::optional<FailureRate> rate = finding.failure_rate; rate && rate->is_intermittent())
    entry.say(
        fmt::format("intermittent: failed {} of {} reruns", rate->failure_count, rate->run_count));
  if (!finding.known.empty() && detail == Detail::brief) return entry;

  say_if_given("needs ", listed(finding.needs));
  const bool compared = finding.comparison && finding.comparison->differing > 0;
  if (compared) entry.say(comparison_headline(*finding.comparison));
  if (compared && detail >= Detail::errors) add_errors(*finding.comparison, entry);
  if (compared && detail == Detail::full) add_figure(*finding.comparison, entry);
  say_if_given("cause: ", finding.cause.empty() && !compared ? finding.symptom : finding.cause);
  say_if_given("", finding.advice);
  add_other_witnesses(finding, detail, entry);
  say_if_given("passes on: ", lanes_text(finding.passing_lanes, finding.target));
  return entry;
}

Section findings_section(const Result& result) {
  const bool few =
      std::ranges::count_if(result.findings, &Finding::fails) <= most_findings_with_figures;
  Section section;
  for (const Finding* finding : ranked_findings(result)) {
    const Detail detail = few && finding->fails() ? Detail::full : Detail::brief;
    section.entries.push_back(finding_entry(*finding, result.cases, detail));
  }
  if (!few) {
    section.entries.push_back(
        {.heading = {{"Replay a finding, or open report.html, for its samples, mismatch map and "
                      "smallest passing tolerance."}}});
  }
  return section;
}

}  // namespace isadiff
