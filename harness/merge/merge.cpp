#include "harness/merge/merge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/text.hpp"
#include "harness/merge/add_up.hpp"
#include "harness/merge/bits.hpp"
#include "reports/content/phrases.hpp"
#include "reports/content/shards.hpp"

namespace isadiff {
namespace {

// Reports with the same slice ran the same cases, on whichever tiers and machines.
std::string slice_of(const Result& result) {
  std::set<std::string> parts;
  for (const Run& run : result.runs) {
    parts.insert(fmt::format("{} --shard {}/{}", campaign_of(run), run.shard, run.shard_count));
  }
  return join(std::vector(parts.begin(), parts.end()), "\n");
}

// Equal for two reports of the same work on the same kind of machine.
std::string fingerprint_of(const Result& result) {
  std::string text = slice_of(result);
  for (const Run& run : result.runs) text += run.machine;
  for (const ToleranceUsage& usage : result.tolerances) text += usage.settings + usage.source;
  for (const Cell& cell : result.cells) {
    text += lanes_text({&cell.lane, 1}) + cell.lane.library + cell.op;
    for (const auto& [verdict, count] : cell.counts)
      text += fmt::format("{}{}", count, name_of(verdict));
  }
  return text;
}

// Counts cases once, however many reports ran them: slices add up, and in one the largest holds.
class CaseCount {
 public:
  void add(const Result& report, int64_t cases) { by_report_[&report] += cases; }

  int64_t total() const {
    Counts by_slice;
    for (const auto& [report, cases] : by_report_) {
      int64_t& most = by_slice[slice_of(*report)];
      most = std::max(most, cases);
    }
    int64_t total = 0;
    for (const auto& [slice, cases] : by_slice) total += cases;
    return total;
  }

 private:
  std::map<const Result*, int64_t> by_report_;
};

void unite(std::vector<Lane>& lanes, const std::vector<Lane>& others) {
  for (const Lane& lane : others) {
    if (!std::ranges::contains(lanes, lane)) lanes.push_back(lane);
  }
  std::ranges::stable_sort(lanes, {}, &Lane::tier);
}

void absorb(SavedFinding& home, const SavedFinding& hit) {
  unite(home.finding.lanes, hit.finding.lanes);
  if (home.finding.case_file == hit.finding.case_file) {
    unite(home.finding.passing_lanes, hit.finding.passing_lanes);
  }
  home.finding.allowed &= hit.finding.allowed;
  for (size_t index = 0; index < hit.finding.witnesses.size(); ++index) {
    if (home.finding.witnesses.empty() || home.covers(hit.witnesses[index])) continue;
    home.witnesses.push_back(hit.witnesses[index]);
    home.finding.witnesses.push_back(hit.finding.witnesses[index]);
    home.finding.regions.push_back(hit.finding.witnesses[index].needs);
  }
}

// An accepted finding never absorbs a failing one, or one that another entry accepts.
bool belong_together(const SavedFinding& a, const SavedFinding& b) {
  if (a.finding.known.empty() && b.finding.known.empty()) return a.is_same_bug(b);
  return a.finding.target == b.finding.target && share_known_entry(a.finding, b.finding);
}

// Findings are met in the order of their first cases, as one run would have met them.
std::vector<SavedFinding> regroup(const std::vector<SavedReport>& reports, Result& merged) {
  std::multimap<int64_t, std::pair<SavedFinding, const Result*>> by_first_case;
  for (const SavedReport& report : reports) {
    for (const Finding& finding : report.result.findings) {
      SavedFinding saved(finding, report.folder);
      if (!saved.saved_case && !finding.case_file.empty()) {
        merged.warnings.push_back((report.folder / finding.case_file).string() + " is gone");
      }
      by_first_case.emplace(finding.first_case, std::pair(std::move(saved), &report.result));
    }
  }
  std::vector<SavedFinding> findings;
  std::vector<CaseCount> hits;
  for (const auto& [first_case, entry] : by_first_case) {
    const SavedFinding& hit = entry.first;
    const auto home =
        std::ranges::find_if(findings, [&](auto& met) { return belong_together(met, hit); });
    const size_t index = home - findings.begin();
    if (home == findings.end()) {
      findings.push_back(hit);
      hits.emplace_back();
    } else {
      absorb(*home, hit);
    }
    hits[index].add(*entry.second, hit.finding.hits);
  }
  for (size_t index = 0; index < findings.size(); ++index) {
    findings[index].finding.hits = hits[index].total();
  }
  return findings;
}

void set_heading(const std::vector<SavedReport>& reports, Result& merged) {
  std::vector<std::string> cpus;
  std::set<uint64_t> seeds;
  CaseCount cases;
  for (const SavedReport& report : reports) {
    const Result& result = report.result;
    cpus.push_back(result.cpu);
    cases.add(result, result.cases);
    merged.seconds += result.seconds;
    merged.runs.append_range(result.runs);
    merged.unchecked_reasons.append_range(result.unchecked_reasons);
  }
  merged.unchecked_reasons = distinct(merged.unchecked_reasons);
  for (const Run& run : merged.runs) {
    if (run.seed) seeds.insert(*run.seed);
  }
  for (const SavedReport& report : reports) {
    // Beside a run, it is no fault that a target takes none of the saved cases.
    const bool beside_a_run = report.result.command == "replay" && !seeds.empty();
    merged.named_but_unchecked |= report.result.named_but_unchecked && !beside_a_run;
  }
  merged.command = "merge";
  merged.cpu = listed(distinct(cpus));
  if (seeds.size() == 1) merged.seed = *seeds.begin();
  merged.cases = cases.total();
  merged.complete = missing_shards(merged.runs).empty();
}

}  // namespace

Merged merge_reports(const std::vector<SavedReport>& reports) {
  Merged merged;
  Result& result = merged.result;
  set_heading(reports, result);
  merged.findings = regroup(reports, result);

  std::vector<const Result*> counted;
  std::set<std::string> fingerprints;
  for (const SavedReport& report : reports) {
    if (fingerprints.insert(fingerprint_of(report.result)).second)
      counted.push_back(&report.result);
    std::ranges::copy(report.result.warnings, std::back_inserter(result.warnings));
  }
  add_up(counted, result);
  result.agreements = merged_agreements(counted, result);

  // One shard may miss a known finding that another one met.
  result.warnings = distinct(result.warnings);
  for (const SavedFinding& saved : merged.findings) {
    std::erase_if(result.warnings, [&](const std::string& warning) {
      const Finding& met = saved.finding;
      return !met.known.empty() && warning.ends_with(fmt::format(" {}: {}", met.op, met.known)) &&
             warning.contains(fmt::format(": {} ", name_of(met.verdict)));
    });
  }
  return merged;
}

}  // namespace isadiff
