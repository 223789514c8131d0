// The one path of every checking command:
// case -> data -> each lane's worker -> reference once -> compare -> group -> shrink -> report.
#pragma once

#include "harness/campaign/batch.hpp"
#include "harness/triage/triage.hpp"

namespace isadiff {

// Commands differ only in where their cases come from.
struct Source {
  // Called from several threads, with each number from 0 to count - 1 once.
  std::function<Entry(int64_t)> entry;
  int64_t count = INT64_MAX;
  double seconds = HUGE_VAL;
  bool lists_rows = false;  // Report what each lane gave for each case.
  // Hears of every finished case, from one thread at a time.
  std::function<void(const Row&)> observe{};
  // Those that decide what the cases are, besides the seed and the selection: " --dtype f32".
  std::string arguments{};
};

struct CampaignSettings {
  CheckSettings check{};
  TriageSettings triage{};
  int jobs = 1;
  std::optional<int64_t> threads{};  // For every case, in place of its own.
  bool bit_exact = false;
  bool fail_fast = false;
};

// `heading` has the command, seed, shard and one run. Keeps the reports in the output folder up to
// date, and shows progress on a terminal. The result is incomplete after Ctrl-C, a lost lane or a
// report that cannot be saved. An error is thrown only if no finding fails; else it is a warning.
Result run_campaign(const Result& heading, Roster& roster, const Source& source,
                    const CampaignSettings& settings);

}  // namespace isadiff
