#include "harness/triage/finding_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "harness/triage/reproducer.hpp"

namespace isadiff {
namespace {

// One pass is no evidence against an intermittent failure, so the case must pass many times.
bool passes_every_run(const Failure& failure, const Site& site, Checker& checker) {
  Failure moved = failure;
  moved.site = &site;
  const int run_count = Reproducer(moved, checker).get_affordable_run_count(failure.c, 40);
  for (int index = 0; index < run_count; ++index) {
    const Rerun rerun{.fresh = index < 2, .hurried = true};
    if (!is_pass(checker.check(failure.c, site, rerun).verdict)) return false;
  }
  return true;
}

std::vector<Lane> find_passing_lanes(const Failure& failure, Checker& checker) {
  if (failure.peer || failure.judgement.symptom == unreproducible_symptom) return {};
  const std::vector<Seat>& seats = checker.roster().seats();
  std::vector<Lane> lanes;
  for (const Seat& seat : seats) {
    if (!seat.obstacle.empty() || seat.target != seats[failure.site->lane].target) continue;
    const auto site = std::ranges::find_if(seat.sites, [&](const Site& other) {
      return other.kernel->name == failure.site->kernel->name &&
             !other.contract->objection(failure.c);
    });
    if (site == seat.sites.end() || site->lane == failure.site->lane) continue;
    if (passes_every_run(failure, *site, checker)) lanes.push_back(seat.lane);
  }
  return lanes;
}

}  // namespace

Finding create_finding(const Failure& shown, const std::filesystem::path& output_directory,
                       const std::string& replay_options, Checker& checker) {
  const Seat& seat = checker.roster().seats()[shown.site->lane];
  const Judgement& judgement = shown.judgement;
  Finding finding;
  finding.verdict = judgement.verdict;
  finding.target = seat.lane.target;
  finding.op = shown.c.op->name;
  finding.types = shown.c.types();
  finding.kernel = shown.site->kernel->name;
  finding.implementation = judgement.implementation;
  finding.code = make_signature(shown, checker.roster()).code;
  finding.symptom = judgement.symptom;
  finding.cause = judgement.cause;
  finding.advice = judgement.advice;
  finding.place = judgement.place;
  finding.passing_lanes = find_passing_lanes(shown, checker);
  finding.origin = shown.origin;
  finding.first_case = shown.number;
  finding.summary = describe(shown.c);
  finding.input_elements = shown.c.input_elements();
  if (judgement.comparison) finding.comparison = *judgement.comparison;
  finding.allowed = std::ranges::contains(checker.settings().allowed, judgement.verdict);
  if (output_directory.empty()) return finding;

  std::filesystem::path file;
  try {
    file = save_case(shown.c, output_directory / "cases");
  } catch (const InputError& error) {
    finding.cause += fmt::format("; the case is not saved: {}", error.what());
    return finding;
  }
  finding.case_file = "cases/" + file.filename().string();
  finding.replay =
      fmt::format("{} --tier {}", replay_command(file, finding.target), name_of(seat.lane.tier));
  if (shown.peer)
    finding.replay += fmt::format(",{} --bit-exact", name_of(shown.peer->kernel->tier));
  const auto is_other_kernel = [&](const Kernel& kernel) {
    return kernel.op == finding.op && kernel.name != finding.kernel;
  };
  if (!shown.peer && std::ranges::any_of(seat.target->kernels, is_other_kernel))
    finding.replay += " --kernel " + shell_word(finding.kernel);
  finding.replay += replay_options;
  return finding;
}

std::string replay_command(const std::filesystem::path& case_file, const std::string& target) {
  const std::string path = case_file.string();
  return "isadiff replay " + shell_word(path.starts_with('-') ? "./" + path : path) + " --target " +
         shell_word(target);
}

UnshrunkCaseBackup::UnshrunkCaseBackup(const Case& c,
                                       const std::filesystem::path& output_directory) {
  try {
    if (!output_directory.empty()) file_ = save_case(c, output_directory / "cases" / "unshrunk");
  } catch (const InputError&) {
    file_.clear();  // The finding will say why nothing can be saved.
  }
}

UnshrunkCaseBackup::~UnshrunkCaseBackup() {
  std::error_code ignored;
  if (std::filesystem::remove(file_, ignored))
    std::filesystem::remove(file_.parent_path(), ignored);
}

}  // namespace isadiff
