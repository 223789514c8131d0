// merge and diff: the commands that work on reports.
#include "harness/merge/merge.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/cli/commands.hpp"
#include "harness/merge/bits.hpp"
#include "harness/merge/changes.hpp"
#include "reports/console.hpp"
#include "reports/json.hpp"
#include "reports/report_files.hpp"

namespace isadiff {
namespace {

Result with_findings(const Merged& merged) {
  Result result = merged.result;
  for (const SavedFinding& saved : merged.findings) result.findings.push_back(saved.finding);
  return result;
}

struct MergeCommand {
  std::vector<std::string> paths;
  std::string out = "isadiff-merged";
  std::string baseline;
  bool bit_exact = false;

  int operator()() const {
    Merged merged = merge_reports(read_reports(paths, out));
    const Merged before =
        baseline.empty() ? Merged() : merge_reports(read_reports({baseline}, out));
    for (SavedFinding& saved : merged.findings) saved.copy_case_to(out);
    Result result = with_findings(merged);
    if (bit_exact) compare_bits(result);
    result.baseline = baseline;
    if (!baseline.empty()) result.changes = changes_between(before, merged);
    write_reports(result, out);
    fmt::print("{}{}", console_header(result), console_report(result));
    return exit_status(result);
  }
};

struct DiffCommand {
  std::string old_path;
  std::string new_path;
  bool json = false;

  int operator()() const {
    const Merged before = merge_reports(read_reports({old_path}));
    Merged after = merge_reports(read_reports({new_path}));
    for (SavedFinding& saved : after.findings)
      saved.point_replay_at(saved.file, saved.finding.target);
    Result result = with_findings(after);
    result.baseline = old_path;
    result.changes = changes_between(before, after);
    fmt::print("{}", json ? report_json(result) : console_changes(result));
    if (std::ranges::any_of(result.changes, &Change::worse)) return 1;
    if (exit_status(after.result) == 0) return 0;
    fmt::print(stderr, "isadiff: nothing got worse, but the new result is incomplete\n");
    return exit_status(after.result);
  }
};

}  // namespace

Action declare_merge(Options& options) {
  const auto command = std::make_shared<MergeCommand>();
  options.texts("DIR", "", command->paths, "Output folders of runs, or folders that hold them");
  options.text("--out", "DIR", command->out,
               "Folder for the joint report (default isadiff-merged)");
  options.text("--baseline", "DIR", command->baseline,
               "Also say what changed since this report, and fail if anything got worse");
  options.flag("--bit-exact", command->bit_exact, "Also fail when the runs differ in any bit");
  return [command] { return (*command)(); };
}

Action declare_diff(Options& options) {
  const auto command = std::make_shared<DiffCommand>();
  options.text("OLD", "", command->old_path, "The output folder of the earlier run");
  options.text("NEW", "", command->new_path, "That of the later run");
  options.flag("--json", command->json, "Print the later report, with the changes, as JSON");
  return [command] { return (*command)(); };
}

}  // namespace isadiff
