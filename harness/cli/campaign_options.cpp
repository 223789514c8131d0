#include "harness/cli/campaign_options.hpp"

#include <sched.h>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/validate.hpp"
#include "harness/campaign/output_folder.hpp"
#include "reports/console.hpp"

namespace isadiff {
namespace {

Run run_of(const Result& heading, const Roster& roster, const Source& source) {
  const Selection& selection = roster.selection();
  Run run{.command = heading.command,
          .machine = heading.cpu + ", compiler " __VERSION__,
          .seed = heading.seed,
          .options = source.arguments,
          .tiers = selection.tiers,
          .shard = heading.shard,
          .shard_count = heading.shard_count};
  if (!selection.ops.empty()) run.options += " --op " + shell_word(join(selection.ops, ","));
  if (!selection.kernels.empty())
    run.options += " --kernel " + shell_word(join(selection.kernels, ","));
  for (const Target& target : roster.targets()) run.targets.push_back(target.name);
  return run;
}

}  // namespace

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

double parse_duration(std::string_view text) {
  const std::string lower = lowercase(text);
  const size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
  const std::map<std::string, double> units{{"", 1},   {"ms", 1e-3}, {"s", 1},
                                            {"m", 60}, {"min", 60},  {"h", 3600}};
  const auto unit = units.find(lower.substr(digits));
  const double number = parse_number(lower.substr(0, digits)).value_or(0);
  if (unit == units.end() || number <= 0)
    refuse("'{}' is not a duration such as 500ms, 60s, 5m or 2h", text);
  return number * unit->second;
}

void declare_selection(Options& options, Selection& selection) {
  options.set(
      "--target", "T", selection.targets,
      "builtin (default), classic, onednn[:LIB], openblas, blis, cblas:LIB, libm or plugin:LIB");
  options.set("--tier", "TIER", selection.tiers,
              "Tiers, or all; by default those that run natively");
  options.set("--kernel", "NAME", selection.kernels, "Only these of the target's kernels");
  options.texts("--launcher", "[TIER=]HOW", selection.launchers,
                "qemu, bochs, or a command prefix");
}

void CampaignOptions::declare(Options& options) {
  declare_selection(options, selection);
  options.text("--out", "DIR", out_, "Folder for reports and failing cases (default isadiff-out)");
  options.integer("--jobs", jobs_, 1, 1024, "Cases to check at once (default: one for each core)");
  options.integer("--threads", threads_, 1, max_threads,
                  "Threads for every kernel call (default: as each case says)");
  options.custom(
      "--timeout", "TIME",
      [this](const std::string& text) {
        timeout_ = parse_duration(text);
        timeout_text_ = text;
      },
      "When a small case counts as hung (default 10s)");
  options.flag("--no-shrink", no_shrink_, "Keep failing cases as they are");
  options.set("--allow", "VERDICT", allowed_,
              "Flag but accept: overflow, halved-weights, s32-via-f32, flushed");
  options.text("--known", "FILE", known_, "Accept the findings listed there");
  options.flag("--bit-exact", bit_exact_, "Also fail when tiers differ in any bit");
  options.set("--stable", "WHAT", stable_,
              "Also fail when bits change with repeats, threads, alignment or batch");
  tolerances_.declare(options);
}

CampaignSettings CampaignOptions::settings(Shrinking shrinking) const {
  CampaignSettings settings{.check = {tolerances_.rules(), timeout_},
                            .triage = {no_shrink_ ? Shrinking::none : shrinking},
                            .jobs = static_cast<int>(jobs_.value_or(usable_cores())),
                            .threads = threads_,
                            .bit_exact = bit_exact_,
                            .fail_fast = fail_fast};
  for (const std::string& name : allowed_) {
    const auto verdict = static_cast<Verdict>(index_of_name("verdict", name, verdict_names));
    if (!is_explained(verdict))
      refuse("--allow takes only explained verdicts; accept a {} with --known", name);
    settings.check.allowed.push_back(verdict);
  }
  settings.check.stable = parse_stabilities(stable_);
  if (!known_.empty()) settings.triage.known = read_known(known_);

  std::string& replay = settings.triage.replay_options;
  for (const std::string& launcher : selection.launchers)
    replay += " --launcher " + shell_word(launcher);
  if (!stable_.empty()) replay += " --stable " + join(stable_, ",");
  if (timeout_ != CheckSettings().timeout) replay += " --timeout " + timeout_text_;
  replay += tolerances_.as_arguments();
  return settings;
}

Roster CampaignOptions::roster() {
  // Loading a target may fail or hang. A folder that does not exist has no report to outlive that.
  if (std::filesystem::is_directory(out_)) folder_ = claim_folder(out_);
  return Roster(selection);
}

int CampaignOptions::run(Result heading, Roster& roster, const Source& source,
                         Shrinking shrinking) {
  CampaignSettings chosen = settings(shrinking);
  if (folder_.empty()) folder_ = claim_folder(out_);
  chosen.triage.out = folder_;
  heading.cpu = describe_cpu();
  heading.bit_exact = bit_exact_;
  heading.runs = {run_of(heading, roster, source)};
  fmt::print("{}", console_header(heading));
  std::fflush(stdout);
  const Result result = run_campaign(heading, roster, source, chosen);
  fmt::print("{}", console_report(result));
  return exit_status(result);
}

}  // namespace isadiff
