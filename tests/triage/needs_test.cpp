#include "model_kernel.hpp"

namespace isadiff::test {
namespace {

using Needs = ModelKernelTest;

TEST_F(Needs, NameARemainderAndALayout) {
  EXPECT_EQ(
      infer_needs([](const Case& c) { return c.size("n") % 8 == 5 && has_transposed_weights(c); }),
      "n%8==5 weights.permuted");
}

TEST_F(Needs, NameTheValueOfAParameterThatHasAPathOfItsOwn) {
  EXPECT_EQ(infer_needs([](const Case& c) { return c.real("alpha") == 0; }), "alpha==0");
  EXPECT_EQ(infer_needs([](const Case& c) { return c.real("alpha") != 1; }), "alpha");
}

TEST_F(Needs, HaveNoUpperBoundWhereLargerSizesFailToo) {
  EXPECT_EQ(infer_needs([](const Case& c) {
              return c.size("n") <= 28 || (c.size("n") % 32 == 0 && c.size("n") > 64);
            }),
            "");
  EXPECT_EQ(infer_needs([](const Case& c) { return c.size("n") <= 28; }), "n<=28");
}

TEST_F(Needs, HaveNoBoundThatAnotherSizeMakesUpFor) {
  EXPECT_EQ(infer_needs([](const Case& c) { return c.size("k") > 8 * c.size("n"); }), "k>=9");
}

TEST_F(Needs, DoNotRepeatTheContract) {
  contract = Contract(gemm_op(), {.layouts = "weights=ba", .limits = "n%4==0 k>=8 m<=16"});
  EXPECT_EQ(infer_needs([](const Case& c) { return c.size("m") >= 3; }), "m>=3");
}

TEST_F(Needs, NameTheValuesOfAValueDependentBug) {
  EXPECT_EQ(infer_needs(has_large_src), "values.abs>=16");
}

TEST_F(Needs, AreTestedOnSmallCasesOnlyWhateverTheRank) {
  double largest_work = 0;
  const Bug bug = [](const Case& c) { return count_varying(c, "batch") >= 4; };
  Witness witness = make_witness(bug);
  Probe probe = make_probe([&](const Case& c) {
    largest_work = std::max(largest_work, c.work());
    return bug(c);
  });
  VariantTester tester(Shrinker(witness.c, contract, probe), contract, probe, {});
  infer_trigger(tester, probe);
  EXPECT_GT(largest_work, witness.c.work());
  EXPECT_LT(largest_work, 1 << 26);
}

TEST_F(Needs, SurviveASecondBugNearby) {
  const Bug bug = [](const Case& c) {
    return c.size("n") % 16 == 9 && c.size("k") >= 2 && c.size("k") % 4 != 3;
  };
  const Bug second_bug = [](const Case& c) { return c.size("k") >= 7 && c.size("k") % 4 == 3; };
  EXPECT_THAT(make_witness(bug, combine_bugs(bug, second_bug)).trigger.to_strings(),
              testing::Contains("n%16==9"));
}

}  // namespace
}  // namespace isadiff::test
