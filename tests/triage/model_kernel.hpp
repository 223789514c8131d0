// Kernels as predicates on cases, so that triage can be tested without a worker.
#pragma once

#include <gmock/gmock.h>

#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "generators/edit.hpp"
#include "generators/generate.hpp"
#include "harness/shrink/needs.hpp"
#include "harness/triage/reduction.hpp"

namespace isadiff::test {

using Bug = std::function<bool(const Case&)>;

inline Bug combine_bugs(const Bug& a, const Bug& b) {
  return [=](const Case& c) { return a(c) || b(c); };
}

inline bool has_transposed_weights(const Case& c) {
  return !c.tensor("weights").layout.order.empty();
}

inline bool has_large_src(const Case& c) {
  return std::ranges::any_of(numbers_of(c.tensor("src")),
                             [](double value) { return value > 88 && value < HUGE_VAL; });
}

class ModelKernelTest : public testing::Test {
 protected:
  Probe make_probe(const Bug& bug) const {
    return Probe([this, bug](const Case& c) {
      if (contract.objection(c)) return ProbeResult::unknown;
      return bug(c) ? ProbeResult::fails : ProbeResult::passes;
    });
  }

  std::vector<Case> generate_cases(const Bug& predicate, size_t count) const {
    const CaseGenerator generator({&contract}, {}, Scale::small);
    std::vector<Case> cases;
    for (int index = 0; cases.size() < count && index < 200000; ++index) {
      Case c = generator.at(7, index);
      if (c.earlier.empty() && predicate(c)) cases.push_back(std::move(c));
    }
    EXPECT_EQ(cases.size(), count);
    return cases;
  }

  // As a run would, from a case of `bug` in a kernel that fails wherever `kernel` holds.
  Witness make_witness(const Bug& bug, const Bug& kernel) const {
    Probe probe = make_probe(kernel);
    const Shrinker shrinker =
        reduce_failure(generate_cases(bug, 1).at(0), contract, probe, {}).shrinker;
    VariantTester tester(shrinker, contract, probe, {});
    return {.signature = {"model", "gemm", Verdict::mismatch, "wrong values", "kernel"},
            .c = shrinker.get_best(),
            .trigger = infer_trigger(tester, probe)};
  }
  Witness make_witness(const Bug& bug) const { return make_witness(bug, bug); }

  std::string infer_needs(const Bug& bug) const {
    return join(make_witness(bug).trigger.to_strings(), " ");
  }

  Contract contract{gemm_op(),
                    {.types = "f32",
                     .options = "batch alpha beta bias post_ops threads",
                     .layouts = "permuted padded"}};
};

}  // namespace isadiff::test
