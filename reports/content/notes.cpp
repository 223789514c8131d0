#include "reports/content/notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cases/describe.hpp"
#include "cases/text.hpp"
#include "reports/content/comparison.hpp"
#include "reports/content/coverage.hpp"
#include "reports/content/phrases.hpp"
#include "reports/content/settings.hpp"
#include "reports/content/shards.hpp"

namespace isadiff {
namespace {

Section cut(Section section, Length length) {
  constexpr size_t limit = 8;
  if (length == Length::full || section.entries.size() <= limit) return section;
  const size_t hidden = section.entries.size() - limit;
  section.entries.resize(limit);
  section.entries.push_back({.heading = {{fmt::format("and {} more in report.html", hidden)}}});
  return section;
}

Section tolerated_section(const Result& result) {
  Section section{"Tolerated outliers"};
  for (const Cell& cell : result.cells) {
    if (!cell.worst_tolerated) continue;
    const auto count = cell.counts.find(Verdict::tolerated);
    Article entry{.heading = {{lanes_text({&cell.lane, 1}) + " " + cell.op, Tone::flagged},
                              {counted(count == cell.counts.end() ? 0 : count->second, "check") +
                               "; the worst:"}}};
    entry.say(comparison_headline(*cell.worst_tolerated));
    add_errors(*cell.worst_tolerated, entry);
    add_outlier_warning(*cell.worst_tolerated, entry);
    section.entries.push_back(entry);
  }
  return section;
}

std::string classes_text(const Agreement& agreement) {
  std::vector<std::string> classes;
  for (const auto& lanes : agreement.classes) classes.push_back(join(lanes, " = "));
  return join(classes, " | ");
}

Section agreement_section(const Result& result) {
  Section section{"Which tiers agree bit for bit (= on every case they shared, | not)"};
  const auto key = [](const Agreement& one) { return one.target + "\n" + classes_text(one); };
  for (const auto& alike : grouped(result.agreements, key)) {
    const auto& classes = alike[0].classes;
    if (classes.empty() || (classes.size() == 1 && classes[0].size() < 2)) continue;
    std::vector<std::string> ops;
    for (const Agreement& agreement : alike) ops.push_back(agreement.op);
    section.entries.push_back(
        {.heading = {{alike[0].target + " " + join(ops, ", ") + ":"}, {classes_text(alike[0])}}});
  }
  return section;
}

Section support_gap_section(const Result& result) {
  Section section{"Supported on one tier but not on a lower one"};
  const auto key = [](const SupportGap& gap) {
    return gap.target + " " + gap.op + " " + gap.types;
  };
  for (const auto& gaps : grouped(result.support_gaps, key)) {
    std::vector<std::string> missing;
    std::vector<std::string> supported;
    for (const SupportGap& gap : gaps) {
      missing.push_back(fmt::format("{} ({})", gap.missing_on, counted(gap.cases, "case")));
      supported.push_back(gap.supported_on);
    }
    section.entries.push_back(
        {.heading = {{fmt::format("{} {} {}: runs on {}, but not on {}", gaps[0].target, gaps[0].op,
                                  readable_types(gaps[0].types), join(distinct(supported), " "),
                                  join(distinct(missing), ", "))}}});
  }
  return section;
}

struct Excuse {
  const Cell* cell;
  std::string reason;
  int64_t checks;
};

// So that tiers for which only the name in the advice differs share a line.
std::string without_own_tier(const Excuse& excuse) {
  std::string reason = excuse.reason;
  const std::string tier(name_of(excuse.cell->lane.tier));
  const size_t at = reason.find(tier + "=");
  return at == std::string::npos ? reason : reason.replace(at, tier.size(), "TIER");
}

// A cell in which nothing was unsupported has only reasons for not running.
Section unchecked_section(const Result& result, Verdict verdict, std::string title) {
  std::vector<Excuse> excuses;
  for (const Cell& cell : result.cells) {
    const auto unsupported = cell.counts.find(Verdict::unsupported);
    const bool ran = unsupported != cell.counts.end() && unsupported->second > 0;
    if (ran != (verdict == Verdict::unsupported)) continue;
    for (const auto& [reason, checks] : cell.reasons) excuses.push_back({&cell, reason, checks});
  }
  std::multimap<int64_t, Article, std::greater<>> by_checks;
  for (const auto& alike : grouped(excuses, without_own_tier)) {
    std::vector<Lane> lanes;
    std::vector<std::string> ops;
    int64_t checks = 0;
    for (const Excuse& excuse : alike) {
      lanes.push_back(excuse.cell->lane);
      ops.push_back(excuse.cell->op);
      checks += excuse.checks;
    }
    const bool one_tier =
        std::ranges::count(lanes, lanes[0].tier, &Lane::tier) == std::ssize(lanes);
    Line heading{{lanes_text(lanes) + ":", Tone::unchecked},
                 {one_tier ? alike[0].reason : without_own_tier(alike[0])}};
    if (verdict == Verdict::not_run) {
      checks = 0;
    } else {
      heading.push_back(
          {fmt::format("({}; {})", join(distinct(ops), " "), counted(checks, "check"))});
    }
    by_checks.emplace(checks, Article{.heading = heading});
  }
  Section section{std::move(title)};
  // A library with many kernel families would fill the page with their names.
  constexpr size_t longest_repeated = 60;
  std::string above;
  for (auto& [checks, entry] : by_checks) {
    std::string& lanes = entry.heading[0].text;
    if (std::exchange(above, lanes) == lanes && lanes.size() > longest_repeated)
      lanes = "the same:";
    section.entries.push_back(entry);
  }
  return section;
}

Section make_incomplete_section(const Result& result) {
  Section section{"Should have been checked, and was not"};
  for (const std::string& reason : result.unchecked_reasons)
    section.entries.push_back({.heading = {{reason, Tone::flagged}}});
  return section;
}

Section warning_section(const Result& result) {
  Section section{"Warnings"};
  for (const auto& warnings : {shard_warnings(result), get_settings_warnings(result),
                               result.warnings, weak_pass_warnings(result)}) {
    for (const std::string& warning : warnings) {
      section.entries.push_back({.heading = {{warning, Tone::flagged}}});
    }
  }
  return section;
}

}  // namespace

std::vector<Section> note_sections(const Result& result, Length length) {
  const bool full = length == Length::full;
  return {
      tolerated_section(result),
      full || result.bit_exact ? agreement_section(result) : Section(),
      full ? coverage_section(result) : brief_coverage_section(result),
      cut(support_gap_section(result), length),
      cut(unchecked_section(result, Verdict::unsupported, "Unsupported, so not checked"), length),
      unchecked_section(result, Verdict::not_run, "Not run"),
      cut(make_incomplete_section(result), length),
      make_environment_section(result),
      make_tolerance_section(result.tolerances),
      warning_section(result)};
}

}  // namespace isadiff
