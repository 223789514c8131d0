// What a campaign found. Every report is a view of one Result.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cases/case.hpp"
#include "cases/output_digest.hpp"
#include "cases/tier.hpp"
#include "cases/verdict.hpp"

namespace isadiff {

struct Sample {
  Dims index;
  double expected = 0;
  double got = 0;
};

// One output tensor against what was expected of it.
struct Comparison {
  std::string tensor;
  DType dtype = DType::f32;
  int64_t total = 0;
  int64_t differing = 0;   // In any bit; all NaNs count as one value.
  int64_t mismatches = 0;  // Outside the tolerance.
  int64_t unwritten = 0;   // Mismatches that still hold the poison.
  // Over the mismatches, or if there is none, over all elements. Where 0 is expected, the relative
  // error is 1. A wrong NaN or infinity has infinite errors.
  double max_rel_error = 0;
  double max_abs_error = 0;
  double max_ulp_error = 0;
  Sample worst;  // By relative error.
  Sample worst_abs;
  Sample worst_ulp;
  // Each alone would have let every element pass. Infinite where none would.
  double passing_atol = 0;
  double passing_rtol = 0;
  double passing_ulp = 0;
  std::vector<Sample> samples;   // The first mismatches, up to the report limit.
  std::vector<std::string> map;  // Rows of '.' and 'x'; each mark may stand for several elements.

  double mismatch_rate() const { return total == 0 ? 0 : static_cast<double>(mismatches) / total; }
};

// A lane is one target on one tier, in one process. Its name within a target is the tier, or
// "tier/family" for a library with several code paths in a tier.
struct Lane {
  std::string target;  // As the user wrote it.
  Tier tier = Tier::scalar;
  std::string family;
  std::string via;      // The launcher: "native", "qemu", "bochs" or a command; "" if none can.
  std::string library;  // Name and version, as the target gives them.

  std::string name() const {
    return std::string(name_of(tier)) + (family.empty() ? "" : "/") + family;
  }
  bool operator==(const Lane&) const = default;
};

// Bucket 0 counts checks with no error; bucket b, those whose largest error is up to 4^(b-1) ulps;
// the last, all the rest.
using ErrorHistogram = std::array<int64_t, 12>;

using Counts = std::map<std::string, int64_t>;

struct Cell {
  Lane lane;
  std::string op;
  std::map<Verdict, int64_t> counts;
  Counts reasons;          // Why checks were unsupported or not run.
  Counts implementations;  // What ran.
  Counts checked_types;
  Counts unsupported_types;
  int64_t weak_passes = 0;  // Whose outputs were nearly all zero, saturated or not finite.
  ErrorHistogram histogram{};
  std::optional<Comparison> worst_tolerated;
};

// One minimal case of a finding, with what `merge` and `diff` need to compare it with another.
struct WitnessSummary {
  Verdict verdict = Verdict::mismatch;
  std::string symptom{};
  std::string code{};
  bool wrong_values = false;  // A `memory` or `abi` failure also has wrong outputs.
  std::vector<std::string> needs{};
  std::string summary{};
  std::string problem{};  // The case without its data, as JSON.
};

// How often a case failed when it was run again, each time in a fresh process.
struct FailureRate {
  int failure_count = 0;
  int run_count = 0;

  bool is_intermittent() const { return failure_count < run_count; }
};

// One cause, however many cases and lanes hit it.
struct Finding {
  Verdict verdict = Verdict::mismatch;
  std::string target;
  std::string op;
  std::string types;
  std::string kernel;
  std::string implementation;
  std::string symptom;             // What its failures share: "read past src", "SIGILL".
  std::string cause;               // A sentence about the saved case.
  std::string advice;              // How to avoid it, where that is known.
  std::vector<std::string> needs;  // Conditions that the failure needs: "n%8==5", "src.padded".
  std::vector<std::string> irrelevant;  // Traits of the first case that shrinking took away.
  std::vector<Lane> lanes;              // Where it was hit.
  std::vector<Lane> passing_lanes;      // Where the saved case passes.
  int64_t hits = 0;                     // Cases that hit it.
  std::string origin;                   // Of the first: "case 17 of seed 1", or a file.
  std::string summary;                  // The saved case in one line.
  int64_t input_elements = 0;
  int shrink_steps = 0;
  std::optional<Comparison> comparison;
  std::string case_file;  // Relative to the report's folder.
  std::string replay;     // A command to paste.
  bool allowed = false;   // By --allow.
  std::string known;      // The reason given in the known-findings file, if it is listed.

  // What `merge` and `diff` need to tell whether two findings are one.
  int64_t first_case = 0;  // The number of the case named in `origin`.
  std::string code;        // The implementation without its tier, or else the kernel.
  std::string place;       // The faulting instruction, where it is known.
  std::vector<std::vector<std::string>> regions;  // The needs of each witness.
  std::vector<WitnessSummary> witnesses;          // The first is that of `needs`.
  std::string bug;                                // Identifies the known entries that accept it.
  std::optional<FailureRate> failure_rate;

  bool fails() const { return !allowed && known.empty(); }
};

// For one target and op, sets of lanes that gave the same bits on every case that they shared.
struct Agreement {
  std::string target;
  std::string op;
  std::vector<std::vector<std::string>> classes;
};

// Cases that one lane ran and a lower tier of the same target called unsupported.
struct SupportGap {
  std::string target;
  std::string op;
  std::string types;
  std::string missing_on;
  std::string supported_on;
  int64_t cases = 0;
};

// What each lane gave for one replayed file.
struct ReplayRow {
  std::string origin;
  std::string summary;
  Lane lane;
  Verdict verdict = Verdict::not_run;
  std::string implementation;
  std::string detail;  // Expected and got, or the reason.
};

// What was reached of one target and op. A count of 0 marks what could have been, and was not.
struct Coverage {
  std::string target;
  std::string op;
  Counts shape_classes;  // Cases that some lane checked.
  Counts kernels;        // Checks.
  // Checks of full-size cache-block cases that were too slow to run, by "LANE (REASON)".
  Counts skipped_block_cases{};
};

// The bits that one kernel gave on one lane.
struct KernelDigest {
  Lane lane;
  std::string op;
  std::string kernel;
  OutputDigest digest;
};

// A tolerance that replaced or relaxed the derived bounds, and its effect.
struct ToleranceUsage {
  std::string settings{};  // As flags: "--atol 0.01 --ulp 4".
  std::string source{};    // "the command line", "ISADIFF_ATOL", "rule 2 of t.json (op softmax)".
  int64_t check_count = 0;
  int64_t dependent_pass_count = 0;  // Checks that passed with it and would not pass without it.
};

// Settings that can change verdicts and need not appear on the command line.
struct RunSettings {
  std::vector<std::string> tolerances{};   // Each rule, without its source: "--ulp 4 (op pool)".
  std::vector<std::string> environment{};  // "NAME=value".
};

// One start of the program. A merged result has many.
struct Run {
  std::string command{};
  std::string source{};   // The folder that `merge` read it from.
  std::string machine{};  // The CPU, and the compiler that built the program.
  std::optional<uint64_t> seed{};
  // As arguments. With the seed, `options` and `targets` decide what each case is.
  std::string options{};
  std::vector<std::string> targets{};
  std::vector<std::string> tiers{};
  int shard = 1;
  int shard_count = 1;
  int64_t cases = 0;
  bool complete = true;
  std::vector<KernelDigest> digests{};
  std::optional<RunSettings> settings{};  // Empty if the report does not record them.
};

enum class ChangeKind : uint8_t {
  appeared,
  changed,
  fixed,
  not_seen,
  lost_support,
  implementation
};

inline constexpr std::array<std::string_view, 6> change_kind_names{
    "new", "changed", "fixed", "not-seen", "lost-support", "implementation"};

constexpr std::string_view name_of(ChangeKind kind) {
  return change_kind_names[std::to_underlying(kind)];
}

// A difference from an earlier result.
struct Change {
  ChangeKind kind = ChangeKind::appeared;
  bool worse = false;  // Makes `diff` fail.
  std::string text{};
  std::optional<Finding> finding{};
};

struct Result {
  std::string command;  // "run", "replay", ...
  std::string cpu;
  std::optional<uint64_t> seed;
  int shard = 1;
  int shard_count = 1;
  int64_t cases = 0;
  double seconds = 0;
  bool complete = true;              // False while running, and after an interruption.
  bool named_but_unchecked = false;  // Something that the user asked for checked nothing.
  bool bit_exact = false;            // The user asked which lanes agree.
  int64_t outputs_compared = 0;      // Between runs, by `merge --bit-exact`.
  std::vector<Cell> cells;
  std::vector<Finding> findings;
  std::vector<Agreement> agreements;
  std::vector<SupportGap> support_gaps;
  std::vector<ReplayRow> replayed;
  std::vector<std::string> warnings;
  std::vector<Coverage> coverage;
  std::vector<Run> runs;
  std::string baseline;  // The folder of the earlier result that `changes` are from, if any.
  std::vector<Change> changes;
  std::vector<ToleranceUsage> tolerances;
  std::vector<std::string> unchecked_reasons;  // Each one rules out exit status 0.
};

// The checks of a cell whose verdict is of a kind, such as is_pass or is_checked.
int64_t count_of(const Cell& cell, bool (*is_of_kind)(Verdict));

// 0 conforms; 1 findings; 3 no findings, but something asked for was not checked.
int exit_status(const Result& result);

}  // namespace isadiff
