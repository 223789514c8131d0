#include "harness/merge/bits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cases/text.hpp"
#include "harness/campaign/agreement.hpp"
#include "harness/merge/saved_report.hpp"
#include "reports/content/phrases.hpp"
#include "reports/content/shards.hpp"

namespace isadiff {
namespace {

constexpr std::string_view runs_differ = "runs differ";

// The shards of one job on one kind of machine. A shard that comes again starts another party.
struct Party {
  const Run* first;
  std::set<int> shards{};
  std::map<std::tuple<std::string, std::string, std::string, std::string>, KernelDigest> digests{};
  std::map<std::string, Tier> top_tiers{};  // By target.

  void add(const Run& run) {
    shards.insert(run.shard);
    for (const KernelDigest& one : run.digests) {
      const auto [sum, is_new] =
          digests.try_emplace({one.lane.target, one.op, one.kernel, one.lane.name()}, one);
      if (!is_new) sum->second.digest.add(one.digest);
      Tier& top = top_tiers[one.lane.target];
      top = std::max(top, one.lane.tier);
    }
  }
};

std::vector<Party> parties_of(const std::vector<Run>& runs) {
  std::vector<Party> parties;
  for (const Run& run : runs) {
    const auto home = std::ranges::find_if(parties, [&](const Party& party) {
      return party.first->machine == run.machine && party.first->shard_count == run.shard_count &&
             !party.shards.contains(run.shard) && job_of(*party.first) == job_of(run);
    });
    (home == parties.end() ? parties.emplace_back(Party{&run}) : *home).add(run);
  }
  return parties;
}

struct Side {
  const Party& party;
  const KernelDigest& kernel;

  bool is_top() const { return party.top_tiers.at(kernel.lane.target) == kernel.lane.tier; }
  std::string text() const {
    return fmt::format("{} in {} ({})", lane_label(kernel.lane), party.first->source,
                       party.first->machine);
  }
};

// Visits each two digests of the same kernel and cases that belong to different parties.
void visit_pairs(const std::vector<Party>& parties, const std::function<void(Side, Side)>& visit) {
  for (auto b = parties.begin(); b != parties.end(); ++b) {
    for (auto a = parties.begin(); a != b; ++a) {
      if (a->first->seed != b->first->seed) continue;
      for (const auto& [key, ours] : a->digests) {
        const std::string target =
            counterpart(ours.lane.target, a->first->targets, b->first->targets);
        for (auto it = b->digests.lower_bound({target, ours.op, ours.kernel, ""});
             it != b->digests.end(); ++it) {
          const KernelDigest& theirs = it->second;
          if (theirs.lane.target != target || theirs.op != ours.op || theirs.kernel != ours.kernel)
            break;
          visit({*a, ours}, {*b, theirs});
        }
      }
    }
  }
}

std::string cases_text(const std::vector<CaseRange>& ranges) {
  constexpr size_t most_named = 5;
  std::vector<std::string> words;
  for (const CaseRange& range : std::span(ranges).first(std::min(ranges.size(), most_named))) {
    words.push_back(range.first == range.last
                        ? std::to_string(range.first)
                        : fmt::format("several from {} to {}", range.first, range.last));
  }
  return join(words, ", ") + (ranges.size() > most_named ? " and more" : "");
}

Finding finding_of(Side a, Side b, const std::vector<CaseRange>& differing) {
  const Run& run = *b.party.first;
  Finding finding;
  finding.target = b.kernel.lane.target;
  finding.op = b.kernel.op;
  finding.kernel = b.kernel.kernel;
  finding.symptom = runs_differ;
  finding.hits = std::ssize(differing);
  finding.first_case = differing[0].first;
  finding.origin = run.seed ? fmt::format("first cases of seed {} with other bits", *run.seed)
                            : "first replayed cases with other bits, counted from 0";
  finding.summary = cases_text(differing);
  finding.cause = fmt::format("{} differs from {}", a.text(), b.text());
  // The last of N shards of N cases is case N - 1 alone.
  const int64_t cases = differing[0].last + 1;
  Run rerun = run;
  rerun.tiers = distinct(
      {std::string(name_of(a.kernel.lane.tier)), std::string(name_of(b.kernel.lane.tier))});
  finding.replay = "isadiff " + job_of(rerun) + (rerun.tiers.size() > 1 ? " --bit-exact" : "");
  if (run.seed) finding.replay += fmt::format(" --cases {}", cases);
  if (run.seed && differing[0].first == differing[0].last) {
    finding.replay += fmt::format(" --shard {0}/{0}", cases);
  }
  return finding;
}

// Of the pairs of lanes that differ in an op, the one that does so first describes the finding.
void add_difference(Side a, Side b, Finding fresh, std::map<std::string, Finding>& findings) {
  Finding& finding = findings.try_emplace(fresh.target + " " + fresh.op, fresh).first->second;
  if (fresh.first_case < finding.first_case) {
    fresh.lanes = finding.lanes;
    finding = fresh;
  }
  for (const Lane& lane : {a.kernel.lane, b.kernel.lane}) {
    if (!std::ranges::contains(finding.lanes, lane)) finding.lanes.push_back(lane);
  }
}

}  // namespace

std::vector<Agreement> merged_agreements(std::span<const Result* const> reports,
                                         const Result& merged) {
  LanePairs pairs;
  for (const Result* report : reports) {
    for (const Agreement& agreement : report->agreements) pairs.add(agreement);
  }
  visit_pairs(parties_of(merged.runs), [&](Side a, Side b) {
    const Lane& lane = a.kernel.lane;
    if (lane.target != b.kernel.lane.target || lane.name() == b.kernel.lane.name()) return;
    const DigestComparison comparison = a.kernel.digest.compare(b.kernel.digest);
    if (comparison.compared == 0) return;
    pairs.add(lane.target, a.kernel.op, lane.name(), b.kernel.lane.name(),
              !comparison.differing.empty());
  });
  return pairs.agreements(merged.cells);
}

void compare_bits(Result& merged) {
  std::map<std::string, Finding> findings;
  int64_t compared = 0;
  int64_t skipped = 0;
  const std::vector<Party> parties = parties_of(merged.runs);
  std::set<const Party*> met;
  visit_pairs(parties, [&](Side a, Side b) {
    const bool same_lane = a.kernel.lane.name() == b.kernel.lane.name();
    const bool tops = a.is_top() && b.is_top() && a.kernel.lane.tier != b.kernel.lane.tier;
    if (!same_lane && !tops) return;
    const DigestComparison comparison = a.kernel.digest.compare(b.kernel.digest);
    compared += comparison.compared;
    skipped += comparison.skipped;
    if (comparison.compared > 0) met.insert({&a.party, &b.party});
    if (comparison.differing.empty()) return;
    add_difference(a, b, finding_of(a, b, comparison.differing), findings);
  });
  for (auto& [key, finding] : findings) merged.findings.push_back(std::move(finding));

  merged.bit_exact = true;
  merged.outputs_compared = compared;
  for (const Party& party : parties) {
    if (met.contains(&party) || party.digests.empty()) continue;
    merged.complete = false;
    merged.warnings.push_back(fmt::format(
        "--bit-exact compared nothing of {}: no other run has its seed, options and shards",
        party.first->source));
  }
  if (skipped > 0) {
    merged.warnings.push_back(
        fmt::format("--bit-exact could not compare {} or more outputs, as the runs did not check "
                    "the same cases",
                    skipped));
  }
}

}  // namespace isadiff
