#include "reports/content/overview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cases/text.hpp"
#include "reports/content/findings.hpp"
#include "reports/content/phrases.hpp"
#include "reports/content/settings.hpp"

namespace isadiff {
namespace {

using Cells = std::vector<const Cell*>;

bool was_offered(Verdict verdict) { return verdict != Verdict::not_run; }

// Rounds down, so that it never claims a check that was not made.
std::string short_count(int64_t count) {
  if (count < 10'000) return std::to_string(count);
  if (count < 10'000'000) return fmt::format("{}k", count / 1000);
  return fmt::format("{}M", count / 1'000'000);
}

Phrase cell_phrase(const Cell& cell, const std::vector<const Finding*>& ranked) {
  const int64_t checks = count_of(cell, is_checked);
  if (checks == 0) return {"-", Tone::unchecked};
  Verdict worst = Verdict::exact;
  for (const auto& [verdict, count] : cell.counts) {
    if (is_checked(verdict) && count > 0) worst = verdict;
  }
  const auto found = std::ranges::find_if(
      ranked, [&](const Finding* finding) { return occurs_in(*finding, cell); });
  const Finding* const finding = found == ranked.end() ? nullptr : *found;
  const bool fails = finding && finding->fails();
  // Lanes that each pass can still fail together, by giving different bits.
  if (is_pass(worst) && fails) return {"DIFFERS " + short_count(checks), Tone::fail, finding};
  if (worst <= Verdict::within) return {"ok " + short_count(checks), Tone::pass};
  const int64_t odd = is_pass(worst) ? cell.counts.at(worst) : checks - count_of(cell, is_pass);
  const Phrase verdict = verdict_phrase(worst, fails);
  return {fmt::format("{} {}/{}", verdict.text, short_count(odd), short_count(checks)),
          verdict.tone, finding};
}

std::string findings_text(const Result& result) {
  const int64_t failing = std::ranges::count_if(result.findings, &Finding::fails);
  const int64_t accepted = std::ssize(result.findings) - failing;
  if (failing == 0 && accepted == 0) return "no findings";
  if (failing == 0) return counted(accepted, "allowed or known finding");
  return counted(failing, "finding") +
         (accepted > 0 ? fmt::format(" and {} allowed or known", accepted) : "");
}

}  // namespace

bool occurs_in(const Finding& finding, const Cell& cell) {
  return finding.op == cell.op && std::ranges::contains(finding.lanes, cell.lane);
}

std::string run_title(const Result& result) {
  const std::string runs =
      result.command == "merge" ? " of " + counted(std::ssize(result.runs), "run") : "";
  std::string title = fmt::format("isadiff {}{} on {}", result.command, runs, result.cpu);
  if (result.seed) title += fmt::format(", seed {}", *result.seed);
  if (result.shard_count > 1) {
    title += fmt::format(", shard {}/{}", result.shard, result.shard_count);
  }
  return title;
}

Table matrix_of(const Result& result) {
  Cells cells;
  for (const Cell& cell : result.cells) {
    if (count_of(cell, was_offered) > 0) cells.push_back(&cell);
  }
  if (cells.empty()) return {};
  Line titles{{""}};
  for (const Cells& column : grouped(cells, [](const Cell* cell) { return cell->op; })) {
    titles.push_back({column[0]->op});
  }
  const std::vector<const Finding*> ranked = ranked_findings(result);
  Table table{titles};
  const auto target_of = [](const Cell* cell) {
    const Lane& lane = cell->lane;
    const bool adds_nothing = lane.library.empty() || lane.library == lane.target;
    return adds_nothing ? lane.target : fmt::format("{} ({})", lane.target, lane.library);
  };
  for (const Cells& target : grouped(cells, target_of)) {
    table.push_back({{target_of(target[0])}});
    for (const Cells& row : grouped(target, [](const Cell* c) { return lane_label(c->lane); })) {
      Line line(titles.size(), {"-", Tone::unchecked});
      line[0] = {lane_label(row[0]->lane)};
      for (const Cell* cell : row) {
        const auto title = std::ranges::find(titles, cell->op, &Phrase::text);
        line[title - titles.begin()] = cell_phrase(*cell, ranked);
      }
      table.push_back(line);
    }
  }
  return table;
}

Line outcome_of(const Result& result) {
  int64_t checks = 0;
  std::set<Tier> idle_tiers;
  for (const Cell& cell : result.cells) {
    checks += count_of(cell, is_checked);
    idle_tiers.insert(cell.lane.tier);
  }
  for (const Cell& cell : result.cells) {
    if (count_of(cell, was_offered) > 0) idle_tiers.erase(cell.lane.tier);
  }
  std::vector<std::string> facts{fmt::format("{} in {} of {}, {:.1f} s", findings_text(result),
                                             counted(checks, "check"),
                                             counted(result.cases, "case"), result.seconds)};
  if (const int64_t pass_count = count_dependent_passes(result); pass_count > 0)
    facts.push_back(counted(pass_count, "check") + " passed only through a tolerance");
  if (result.outputs_compared > 0) {
    facts.push_back(counted(result.outputs_compared, "output") + " compared between runs");
  }
  if (!idle_tiers.empty()) facts.push_back(counted(std::ssize(idle_tiers), "tier") + " not run");
  if (const int64_t worse = std::ranges::count_if(result.changes, &Change::worse); worse > 0) {
    facts.push_back(counted(worse, "change") + " for the worse since the baseline");
  }
  if (!result.complete)
    facts.emplace_back(result.command == "merge" ? "see the warnings for what is missing"
                                                 : "the run did not finish");
  if (checks == 0) {
    facts.emplace_back("nothing was checked");
  } else if (result.named_but_unchecked) {
    facts.emplace_back("something asked for by name checked nothing");
  }
  const int status = exit_status(result);
  if (status == 3 && !result.unchecked_reasons.empty())
    facts.push_back(listed(result.unchecked_reasons, 1));
  return {status == 0   ? Phrase{"PASSED", Tone::pass}
          : status == 1 ? Phrase{"FAILED", Tone::fail}
                        : Phrase{"INCOMPLETE", Tone::flagged},
          {join(facts, "; ")}};
}

}  // namespace isadiff
