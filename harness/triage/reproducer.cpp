#include "harness/triage/reproducer.hpp"

#include <algorithm>

#include "harness/check/clock.hpp"

namespace isadiff {
namespace {

// A run that hangs lasts about as long as this many multiply-adds.
constexpr double hang_cost = 0x1p28;
// The same for starting a process, and a library's first call in it.
constexpr double restart_cost = 0x1p23;

double get_failure_cost(Verdict verdict) {
  if (verdict == Verdict::timeout) return hang_cost;
  return verdict == Verdict::crash || is_fault(verdict) ? restart_cost : 0;
}

}  // namespace

Reproducer::Reproducer(const Failure& failure, Checker& checker)
    : failure_(failure), checker_(checker), signature_(make_signature(failure, checker.roster())) {}

Judgement Reproducer::run(const Case& c, bool fresh) const {
  if (failure_.peer) return checker_.compare_sites(c, *failure_.site, *failure_.peer);
  // A hang has used the full timeout once already.
  return checker_.check(
      c, *failure_.site,
      {.fresh = fresh || !c.earlier.empty(), .hurried = signature_.verdict == Verdict::timeout});
}

bool Reproducer::has_same_signature(const Judgement& judgement) const {
  return judgement.verdict == signature_.verdict &&
         make_signature(get_seat().lane, *failure_.site->kernel, judgement) == signature_;
}

ProbeResult Reproducer::classify(const Judgement& judgement) const {
  if (!is_checked(judgement.verdict)) return ProbeResult::unknown;
  const bool has_same_code = has_same_signature({.verdict = signature_.verdict,
                                                 .symptom = failure_.judgement.symptom,
                                                 .implementation = judgement.implementation});
  if (!has_same_code)
    return is_pass(judgement.verdict) ? ProbeResult::passes_elsewhere : ProbeResult::unknown;
  // An out-of-bounds access that corrupts the outputs must not shrink to a harmless one.
  const bool has_lost_wrong_values =
      has_fault_with_wrong_values(failure_.judgement) && !judgement.comparison;
  if (has_same_signature(judgement) && !has_lost_wrong_values) return ProbeResult::fails;
  return is_defect(judgement.verdict) ? ProbeResult::fails_otherwise : ProbeResult::passes;
}

Probe Reproducer::make_probe(bool fresh, int attempt_count, double total_cost) const {
  const double slowdown = get_seat().slowdown;
  const auto run_attempts = [this, fresh, attempt_count](const Case& c) {
    ProbeResult result = classify(run(c, fresh));
    for (int attempt = 1; attempt < attempt_count && result == ProbeResult::passes; ++attempt)
      result = classify(run(c, fresh));
    return result;
  };
  return Probe(run_attempts, {.total_cost = total_cost,
                              .slowdown = slowdown,
                              .failure_cost = fresh && signature_.verdict != Verdict::timeout
                                                  ? 0
                                                  : get_failure_cost(signature_.verdict),
                              .startup_cost = fresh ? restart_cost : 0,
                              .seconds = slowdown > 1 ? 240.0 : 120.0});
}

int Reproducer::get_affordable_run_count(const Case& c, int max_count) const {
  constexpr double total_cost = 0x1p29;
  // Starting a process and a library is slow under an emulator too.
  double run_cost = (ProbeBudget::call_cost + estimate_probe_work(c)) * get_seat().slowdown;
  if (signature_.verdict == Verdict::timeout) run_cost += hang_cost;
  return static_cast<int>(std::clamp<double>(total_cost / run_cost, 2, std::max(max_count, 2)));
}

std::optional<Judgement> Reproducer::find_failing_run(const Case& c, int max_run_count) const {
  const int run_count = std::min(max_run_count, get_affordable_run_count(c, max_run_count));
  for (int index = 0; index < run_count; ++index) {
    Judgement judgement = run(c, true);
    if (has_same_signature(judgement)) return judgement;
    if (!is_checked(judgement.verdict)) break;
  }
  return std::nullopt;
}

Reproducer::Reruns Reproducer::measure_failure_rate(const Case& c) const {
  constexpr int max_run_count = 20;
  Reruns reruns;
  for (int index = get_affordable_run_count(c, max_run_count); index > 0 && !interrupted();
       --index) {
    Judgement judgement = run(c, true);
    if (!is_checked(judgement.verdict)) break;
    ++reruns.rate.run_count;
    if (!has_same_signature(judgement)) continue;
    ++reruns.rate.failure_count;
    if (!reruns.first_failure) reruns.first_failure = std::move(judgement);
  }
  return reruns;
}

Case pin_implementation(Case c, const Failure& failure) {
  if (!failure.peer && failure.site->contract->allows_option("implementations") &&
      !failure.judgement.implementation.empty()) {
    c.implementation = failure.judgement.implementation;
    c.implementation_index = failure.c.implementation_index;
  }
  return c;
}

}  // namespace isadiff
