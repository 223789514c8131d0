#include "harness/triage/diagnosis.hpp"

#include <algorithm>
#include <cmath>

#include "cases/traits.hpp"
#include "harness/shrink/needs.hpp"
#include "harness/triage/confirmation.hpp"
#include "harness/triage/reproducer.hpp"

namespace isadiff {
namespace {

constexpr double reduction_cost = 0x1p34;
constexpr double inference_cost = 0x1p32;
constexpr int max_attempt_count = 12;

// How each variant is run.
struct ProbeMode {
  bool fresh = false;  // Slower, and needed only where a kernel keeps state.
  int attempt_count = 1;
};

// Enough attempts to see a failure of this rate 999 times in 1,000.
int get_attempt_count(const FailureRate& rate) {
  const double pass_rate = 1 - static_cast<double>(rate.failure_count) / (rate.run_count + 2);
  if (pass_rate == 1) return max_attempt_count;
  return static_cast<int>(
      std::min<double>(std::ceil(std::log(1e-3) / std::log(pass_rate)), max_attempt_count));
}

// A tensor of one repeated value is saved as a fill, which keeps a large witness short.
Case compact_constant_tensors(Case c) {
  for (Tensor& tensor : c.tensors) {
    if (!std::holds_alternative<Values>(tensor.data) || tensor.count() == 0) continue;
    const std::vector<double> values = numbers_of(tensor);
    if (std::isnormal(values[0]) && std::ranges::count(values, values[0]) == tensor.count())
      tensor.data = constant_fill(values[0]);
  }
  return c;
}

// Simplifies what does not affect the trigger: the values, and the choice of implementation.
Case finish_shrinking(Shrinker& shrinker, const Trigger& trigger, const ExistingBugs& existing) {
  const std::vector<const Trigger*> forbidden =
      list_unmet_triggers(existing.get_triggers(), CaseFeatures(shrinker.get_best(), false));
  shrinker.set_filter([&](const CaseFeatures& candidate) {
    return trigger.holds(candidate) && !meets_any_trigger(forbidden, candidate);
  });
  shrinker.shrink_values();
  if (Case unpinned = shrinker.get_best(); !unpinned.implementation.empty()) {
    unpinned.implementation.clear();
    unpinned.implementation_index = 0;
    shrinker.try_candidate(std::move(unpinned));
  }
  shrinker.set_filter({});
  return compact_constant_tensors(shrinker.get_best());
}

Trigger find_trigger(const Shrinker& shrinker, const Contract& contract,
                     const Reproducer& reproducer, ProbeMode mode, const ExistingBugs& existing) {
  Probe probe = reproducer.make_probe(mode.fresh, mode.attempt_count, inference_cost);
  Probe fresh_probe = reproducer.make_probe(true, mode.attempt_count, inference_cost);
  VariantTester tester(shrinker, contract, probe, existing.get_triggers());
  return infer_trigger(tester, fresh_probe);
}

// Simpler values can make a failure rarer, or depend on state that the probes left behind.
void adopt_if_reproducible(Case simpler, const Reproducer& reproducer, Diagnosis& diagnosis) {
  const FailureRate rate = *diagnosis.rate;
  const Reproducer::Reruns reruns =
      rate.is_intermittent() ? reproducer.measure_failure_rate(simpler)
                             : Reproducer::Reruns{rate, reproducer.find_failing_run(simpler, 1)};
  if (!reruns.first_failure || 2 * reruns.rate.failure_count <= rate.failure_count) return;
  diagnosis.failure.c = std::move(simpler);
  diagnosis.failure.judgement = *reruns.first_failure;
  diagnosis.rate = reruns.rate;
}

std::vector<std::string> list_removed_traits(const Case& original, const Case& shrunk) {
  std::vector<std::string> traits = traits_of(original);
  const std::vector<std::string> kept = traits_of(shrunk);
  std::erase_if(traits,
                [&](const std::string& trait) { return std::ranges::contains(kept, trait); });
  return traits;
}

}  // namespace

Diagnosis diagnose_failure(const Failure& failure, const ExistingBugLookup& find_existing_bugs,
                           Checker& checker) {
  if (failure.judgement.symptom == unreproducible_symptom) return {failure};
  if (const std::optional<Failure> read = find_out_of_bounds_read(failure, checker))
    return diagnose_failure(*read, find_existing_bugs, checker);

  const Reproducer reproducer(failure, checker);
  const Contract& contract = *failure.site->contract;
  const ExistingBugs existing = find_existing_bugs(failure);
  // Whether a wild pointer faults depends on what earlier calls left in registers and memory.
  ProbeMode mode{.fresh =
                     !failure.c.earlier.empty() || failure.judgement.verdict == Verdict::crash};
  const bool meets_existing_trigger =
      meets_any_trigger(existing.get_triggers(), CaseFeatures(failure.c, false));
  if (std::ranges::any_of(existing.witnesses, &Witness::is_intermittent))
    mode.attempt_count = max_attempt_count;
  // Matching a witness takes dozens of runs at the original size, however large that is.
  const double total_cost =
      std::max(reduction_cost, meets_existing_trigger ? 64 * estimate_probe_work(failure.c) : 0);
  bool depends_on_state = mode.fresh;
  double cost = 0;
  while (true) {
    Probe probe = reproducer.make_probe(mode.fresh, mode.attempt_count, total_cost);
    auto [match, shrinker] = reduce_failure(failure.c, contract, probe, existing);
    cost += probe.get_spent_cost();
    if (match) return {.failure = failure, .match = match, .cost = cost};

    Diagnosis diagnosis{.failure = failure};
    diagnosis.failure.c = shrinker.get_best();
    const Reproducer::Reruns reruns = reproducer.measure_failure_rate(diagnosis.failure.c);
    if (reruns.rate.run_count == 0) return {failure};
    // State from other probes can fail a case, or stop it short of an existing witness.
    if (!mode.fresh && (!reruns.first_failure || meets_existing_trigger)) {
      mode.fresh = true;
      depends_on_state = !reruns.first_failure;
      continue;
    }
    if (reruns.rate.is_intermittent() && mode.attempt_count == 1) {
      mode.attempt_count = std::max(get_attempt_count(reruns.rate), 2);
      continue;
    }
    if (!reruns.first_failure)
      return {.failure = failure, .rate = reproducer.measure_failure_rate(failure.c).rate};
    diagnosis.failure.judgement = *reruns.first_failure;
    if (const std::optional<Failure> read = find_out_of_bounds_read(diagnosis.failure, checker))
      return diagnose_failure(*read, find_existing_bugs, checker);

    diagnosis.trigger = make_signature(failure, checker.roster()).names_cause()
                            ? Trigger()
                            : find_trigger(shrinker, contract, reproducer,
                                           {depends_on_state, mode.attempt_count}, existing);
    diagnosis.rate = reruns.rate;
    adopt_if_reproducible(finish_shrinking(shrinker, *diagnosis.trigger, existing), reproducer,
                          diagnosis);
    diagnosis.irrelevant = list_removed_traits(failure.c, diagnosis.failure.c);
    diagnosis.step_count = shrinker.get_step_count();
    diagnosis.cost = cost;
    return diagnosis;
  }
}

}  // namespace isadiff
