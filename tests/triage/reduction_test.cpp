#include "cases/describe.hpp"
#include "harness/triage/condition_lines.hpp"
#include "harness/triage/related_witnesses.hpp"
#include "model_kernel.hpp"

namespace isadiff::test {
namespace {

const Bug tail_bug = [](const Case& c) { return c.size("n") % 8 != 0; };
const Bug tall_bug = [](const Case& c) { return c.size("m") > 40; };

class Reducing : public ModelKernelTest {
 protected:
  // Of 20 cases that satisfy `selection`, how many the witness accepts.
  int count_accepted(const Witness& witness, const Bug& kernel, const Bug& selection) const {
    int count = 0;
    for (const Case& c : generate_cases(selection, 20)) {
      Probe probe = make_probe(kernel);
      count += reduce_failure(c, contract, probe, {.witnesses = {&witness}}).match != nullptr;
    }
    return count;
  }

  // The witness of `accepted` takes all of its own cases, and none that only `added` fails.
  void expect_bugs_told_apart(const Bug& accepted, const Bug& added) const {
    const Witness witness = make_witness(accepted);
    EXPECT_EQ(count_accepted(witness, accepted, accepted), 20);
    const Bug only_added = [&](const Case& c) { return added(c) && !accepted(c); };
    EXPECT_EQ(count_accepted(witness, combine_bugs(accepted, added), only_added), 0);
  }
};

TEST_F(Reducing, ABugDoesNotShrinkIntoAnAcceptedOne) { expect_bugs_told_apart(tail_bug, tall_bug); }

TEST_F(Reducing, AFailureThatSurvivesRemovalOfTheTriggerIsNew) {
  const Bug has_both = [](const Case& c) { return tail_bug(c) && tall_bug(c); };
  EXPECT_EQ(count_accepted(make_witness(tail_bug), combine_bugs(tail_bug, tall_bug), has_both), 0);
}

TEST_F(Reducing, TheNewBugGetsItsOwnMinimalCase) {
  const Witness witness = make_witness(tail_bug);
  Probe probe = make_probe(combine_bugs(tail_bug, tall_bug));
  const Case failing = generate_cases(tall_bug, 1).at(0);
  EXPECT_EQ(
      describe(
          reduce_failure(failing, contract, probe, {.witnesses = {&witness}}).shrinker.get_best()),
      "m=41 n=8 k=1");
}

TEST_F(Reducing, AValueDependentBugAndAShapeBugAreToldApart) {
  const Bug shape_bug = [](const Case& c) { return c.size("k") % 4 == 3; };
  expect_bugs_told_apart(has_large_src, shape_bug);
  expect_bugs_told_apart(shape_bug, has_large_src);
}

TEST_F(Reducing, AFailureInsideTheTriggerThatNeedsAnotherOptionIsNew) {
  const auto get_order = [](const Case& c) { return c.tensor("weights").layout.order; };
  const Bug permuted_batch = [=](const Case& c) {
    return get_order(c).size() >= 3 && get_order(c)[0] != 0;
  };
  const Bug transposed_with_bias = [=](const Case& c) {
    return get_order(c) == std::vector{0, 2, 1} && c.find("bias") && c.list_length() == 1;
  };
  const Witness witness = make_witness(permuted_batch);
  const Bug kernel = combine_bugs(permuted_batch, transposed_with_bias);
  EXPECT_EQ(count_accepted(witness, kernel, transposed_with_bias), 0);
}

TEST_F(Reducing, AFailureThatNeedsFewerDimsThanTheWitnessIsNew) {
  contract = Contract(gemm_op(), {.options = "bias"});
  const Bug matrix_bias = [](const Case& c) { return count_varying(c, "bias") >= 2; };
  const Bug any_varying_bias = [](const Case& c) { return count_varying(c, "bias") >= 1; };
  expect_bugs_told_apart(matrix_bias, any_varying_bias);
}

TEST_F(Reducing, AWeakBoundOnASizeDoesNotAcceptFarSmallerCases) {
  Witness witness = make_witness([](const Case& c) { return c.size("n") >= 2; });
  witness.c = *edited(witness.c, [](Case& c) { c.set("n", 65537); });
  const Bug small_bug = [](const Case& c) { return c.size("n") % 16 == 15; };
  EXPECT_EQ(count_accepted(witness, small_bug, small_bug), 0);
}

TEST_F(Reducing, NothingIsAcceptedOnceTheBudgetIsSpent) {
  const Witness witness = make_witness(tail_bug);
  const Case failing = *edited(witness.c, [](Case& c) { c.tensor("src").placement.offset = 1; });
  Probe unlimited = make_probe(tail_bug);
  EXPECT_EQ(reduce_failure(failing, contract, unlimited, {.witnesses = {&witness}}).match,
            &witness);
  Probe spent([](const Case&) { return ProbeResult::fails; }, {.total_cost = 0});
  EXPECT_EQ(reduce_failure(failing, contract, spent, {.witnesses = {&witness}}).match, nullptr);
}

using Witnesses = ModelKernelTest;

TEST_F(Witnesses, CoverEachOtherOnlyIfNeitherNeedsMore) {
  const Witness tail = make_witness(tail_bug);
  const Witness tail_with_bias =
      make_witness([](const Case& c) { return tail_bug(c) && c.find("bias"); });
  EXPECT_TRUE(covers_witness(tail, tail));
  EXPECT_FALSE(covers_witness(tail, tail_with_bias));
  EXPECT_FALSE(covers_witness(tail_with_bias, tail));
  EXPECT_FALSE(are_related(tail, tail_with_bias));
  EXPECT_FALSE(are_related(tail, make_witness(tall_bug)));
}

TEST_F(Witnesses, OfOneTriggerWithTwoSymptomsAreRelatedButDoNotCoverEachOther) {
  const Witness mismatch = make_witness(has_transposed_weights);
  Witness crash = mismatch;
  crash.signature.verdict = Verdict::crash;
  crash.signature.symptom = "SIGSEGV";
  EXPECT_TRUE(are_related(mismatch, crash));
  EXPECT_FALSE(covers_witness(mismatch, crash));
  crash.kernel = "another kernel";
  EXPECT_FALSE(are_related(mismatch, crash));
}

TEST_F(Witnesses, SurviveAReport) {
  const Witness witness =
      make_witness([](const Case& c) { return has_large_src(c) && c.find("bias"); });
  Finding finding;
  finding.target = "model";
  finding.op = "gemm";
  const Witness parsed = parse_witness(summarize_witness(witness), finding);
  EXPECT_TRUE(covers_witness(parsed, witness));
  EXPECT_TRUE(covers_witness(witness, parsed));
  EXPECT_FALSE(covers_witness(parsed, make_witness([](const Case& c) { return c.find("bias"); })));
}

TEST_F(Witnesses, AreAcceptedByALineOnlyIfItListsAllTheirNeeds) {
  const Witness witness =
      make_witness([](const Case& c) { return c.size("k") >= 20 && c.find("bias"); });
  const auto is_accepted = [&](const char* line) {
    return lists_all_needs(Trigger(split(line), gemm_op()), witness);
  };
  EXPECT_TRUE(is_accepted("k>=20 bias"));
  EXPECT_TRUE(is_accepted("k==20 bias types==f32"));
  EXPECT_FALSE(is_accepted(""));
  EXPECT_FALSE(is_accepted("k>=20"));
  EXPECT_FALSE(is_accepted("k>=2 bias"));
  EXPECT_FALSE(is_accepted("k>=20 bias beta"));
  EXPECT_FALSE(lists_all_needs(Trigger(), make_witness(has_large_src)));
}

TEST(Symptoms, LoseWhatVariesBetweenHits) {
  EXPECT_EQ(normalize_symptom(Verdict::error, "no tile for 3x17x5 at 0x7ffd12a0, alpha=-1.5e-3"),
            "no tile for # at #, alpha=#");
  EXPECT_EQ(normalize_symptom(Verdict::error, "no tile for 0x2"), "no tile for #");
  EXPECT_EQ(normalize_symptom(Verdict::memory, "read past post12"), "read past post#");
  EXPECT_EQ(normalize_symptom(Verdict::abi, "r12 not preserved"), "r12 not preserved");
}

}  // namespace
}  // namespace isadiff::test
