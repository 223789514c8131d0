#include "harness/triage/confirmation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "harness/check/clock.hpp"
#include "harness/triage/reproducer.hpp"

namespace isadiff {
namespace {

// A crash, error or out-of-bounds access may come from an earlier call, and from other code than
// that of the last call.
std::optional<Failure> find_failing_earlier_call(const Failure& failure, Checker& checker) {
  const Judgement& seen = failure.judgement;
  if (seen.verdict == Verdict::mismatch || failure.peer) return std::nullopt;
  for (const Case& call : failure.c.earlier) {
    Failure own = failure;
    own.c = call;
    own.judgement = checker.check(call, *failure.site, {.fresh = true});
    if (own.judgement.verdict == seen.verdict && own.judgement.symptom == seen.symptom) return own;
  }
  return std::nullopt;
}

// Such a call would report its own failure in place of the one being confirmed.
bool has_fault_alone(const Case& call, const Site& site, Checker& checker) {
  const Verdict verdict = checker.check(call, site, {.fresh = true, .hurried = true}).verdict;
  return is_defect(verdict) && verdict > Verdict::mismatch;
}

Case prepend_history(const Failure& failure, Checker& checker) {
  Case c = failure.c;
  c.earlier.clear();
  for (Case& call : failure.history()) {
    if (has_fault_alone(call, *failure.site, checker)) continue;
    std::ranges::move(std::exchange(call.earlier, {}), std::back_inserter(c.earlier));
    c.earlier.push_back(std::move(call));
  }
  c.earlier.append_range(failure.c.earlier);
  return c;
}

}  // namespace

Failure confirm_failure(Failure failure, Checker& checker) {
  if (auto earlier = find_failing_earlier_call(failure, checker)) failure = std::move(*earlier);
  failure.c = pin_implementation(failure.c, failure);
  const Reproducer reproducer(failure, checker);
  int run_count = 0;
  const auto adopt_if_failing = [&](const Case& c, int max_run_count) {
    for (int index = 0; index < max_run_count; ++index) {
      const Judgement judgement = reproducer.run(c, true);
      // A lost lane is no evidence against the failure.
      if (judgement.verdict == Verdict::not_run || interrupted()) return true;
      ++run_count;
      if (!is_defect(judgement.verdict) && !reproducer.has_same_signature(judgement)) continue;
      failure.c = c;
      failure.judgement = judgement;
      return true;
    }
    return false;
  };

  Case alone = failure.c;
  alone.earlier.clear();
  if (!failure.c.earlier.empty()) {
    if (std::optional<Judgement> judgement = reproducer.find_failing_run(alone, 1)) {
      failure.c = std::move(alone);
      failure.judgement = std::move(*judgement);
      return failure;
    }
  }
  // A race between threads can be rare.
  const int max_run_count =
      reproducer.get_affordable_run_count(alone, alone.threads > 1 ? 200 : 20);
  if (adopt_if_failing(failure.c, std::min(max_run_count, 4)) ||
      adopt_if_failing(prepend_history(failure, checker), 1) ||
      adopt_if_failing(failure.c, max_run_count))
    return failure;

  Judgement& judgement = failure.judgement;
  judgement.cause = fmt::format("{} once, but not in {} reruns, alone or after the same calls: {}",
                                name_of(judgement.verdict), run_count, judgement.cause);
  judgement.verdict = Verdict::unstable;
  judgement.symptom = unreproducible_symptom;
  return failure;
}

std::optional<Failure> find_out_of_bounds_read(const Failure& failure, Checker& checker) {
  const Judgement& judgement = failure.judgement;
  if (judgement.symptom != wrong_values || !std::isnan(judgement.comparison->worst.got))
    return std::nullopt;
  for (const bool at_start : {false, true}) {
    Failure moved = failure;
    for (Tensor& tensor : moved.c.tensors) tensor.placement = {at_start, 0};
    moved.judgement = checker.check(moved.c, *failure.site, {.fresh = !failure.c.earlier.empty()});
    if (moved.judgement.verdict == Verdict::memory && moved.judgement.comparison) return moved;
  }
  return std::nullopt;
}

}  // namespace isadiff
