#include "reports/content/shards.hpp"

#include <fmt/core.h>

#include <set>

#include "cases/text.hpp"
#include "reports/content/phrases.hpp"

namespace isadiff {
namespace {

using Runs = std::vector<const Run*>;
using Words = std::vector<std::string>;

Runs pointers_to(const std::vector<Run>& runs) {
  Runs pointers;
  for (const Run& run : runs) pointers.push_back(&run);
  return pointers;
}

// "2", "5 to 9".
Words absent_shards(const Runs& shards) {
  std::set<int64_t> present{int64_t{shards[0]->shard_count} + 1};
  for (const Run* run : shards) present.insert(run->shard);
  Words absent;
  int64_t next = 1;
  for (const int64_t shard : present) {
    if (shard == next + 1) absent.push_back(std::to_string(next));
    if (shard > next + 1) absent.push_back(fmt::format("{} to {}", next, shard - 1));
    next = shard + 1;
  }
  return absent;
}

// The same shard on another machine is a second opinion, and every job may replay the saved cases.
void add_doubled_shards(const Result& result, Words& warnings) {
  const auto place = [](const Run* run) { return job_of(*run) + "\n" + run->machine; };
  const auto split_of = [](const Run* run) { return std::to_string(run->shard_count); };
  const auto shard_of = [](const Run* run) {
    return fmt::format("{}/{}", run->shard, run->shard_count);
  };
  for (const Runs& job : grouped(pointers_to(result.runs), place)) {
    if (!job[0]->seed) continue;
    if (grouped(job, split_of).size() > 1) {
      warnings.push_back(
          fmt::format("'{}' was split into shards in several ways, so some cases count twice",
                      job_of(*job[0])));
    }
    for (const Runs& copies : grouped(job, shard_of)) {
      if (copies.size() < 2) continue;
      Words sources;
      for (const Run* run : copies) sources.push_back(run->source);
      warnings.push_back(
          fmt::format("shard {} of '{}' is doubled, in {}; copies with equal counts count once",
                      shard_of(copies[0]), job_of(*copies[0]), listed(sources)));
    }
  }
}

}  // namespace

std::string campaign_of(const Run& run) {
  std::string text = run.command;
  if (run.seed) text += fmt::format(" --seed {}", *run.seed);
  text += run.options;
  for (const std::string& target : run.targets) text += " --target " + shell_word(target);
  return text;
}

std::string job_of(const Run& run) {
  return campaign_of(run) +
         (run.tiers.empty() ? "" : " --tier " + shell_word(join(run.tiers, ",")));
}

Words missing_shards(const std::vector<Run>& runs) {
  constexpr size_t most_named = 20;
  Words sentences;
  const auto split_of = [](const Run* run) {
    return fmt::format("{}/{}", job_of(*run), run->shard_count);
  };
  for (const Runs& shards : grouped(pointers_to(runs), split_of)) {
    const Words absent = absent_shards(shards);
    if (absent.empty()) continue;
    sentences.push_back(fmt::format("missing shard {} of {} of '{}'", listed(absent, most_named),
                                    shards[0]->shard_count, job_of(*shards[0])));
  }
  for (const Run& run : runs) {
    if (!run.complete) sentences.push_back(fmt::format("the run in {} did not finish", run.source));
  }
  return sentences;
}

Words shard_warnings(const Result& result) {
  if (result.command != "merge") return {};
  Words warnings = missing_shards(result.runs);
  // Giving the same shard twice is how bits are compared.
  if (!result.bit_exact) add_doubled_shards(result, warnings);
  return warnings;
}

}  // namespace isadiff
