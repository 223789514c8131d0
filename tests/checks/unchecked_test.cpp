// A run that checked less than it claims exits with status 3, and gives the reason.
#include "configurable.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;

class UncheckedRun : public ConfigurableTest {
 protected:
  void expect_incomplete(const Finished& finished, const std::string& reason) const {
    EXPECT_EQ(finished.status, 3) << finished.output;
    ASSERT_EQ(report().at("unchecked_reasons").size(), 1U) << finished.output;
    EXPECT_THAT(report().at("unchecked_reasons")[0].text(), HasSubstr(reason));
    EXPECT_EQ(isadiff("merge isadiff-out").status, 3);
  }
};

TEST_F(UncheckedRun, KernelThatDeclinesAllOrNearlyAllIsIncompleteInRunsOfAnyLength) {
  for (const char* variables :
       {"DECLINE=always", "DECLINE=nearly_always", "DECLINE=always TYPES=u8s8s32",
        "DECLINE=nearly_always TYPES='f32 bf16'"}) {
    for (const char* case_count : {"8", "500"}) {
      SCOPED_TRACE(variables);
      expect_incomplete(run_plugin(variables, std::string("run --seed 1 --cases ") + case_count),
                        "the kernel configured of plugin:");
    }
  }
}

TEST_F(UncheckedRun, SomeDeclinesAndMissingTypesAreNoFalsePositive) {
  for (const char* variables : {"DECLINE=odd_m", "TYPES='*'", "TYPES=bf16", "TYPES=f64"}) {
    for (int seed = 1; seed <= 3; ++seed) {
      const Finished finished =
          run_plugin(variables, fmt::format("run --seed {} --cases 12", seed));
      EXPECT_EQ(finished.status, 0) << variables << finished.output;
    }
  }
}

TEST_F(UncheckedRun, DeclinedSavedCaseNeedsAnotherKernel) {
  write_case("checked_by_other.json", 3);
  write_case("outside_contracts.json", 65);
  write_case("missing_type.json", 2, "bf16");
  const std::string variables = "DECLINE=odd_m TYPES='f32 bf16'";
  EXPECT_EQ(run_plugin(variables, "replay *.json").status, 0);
  write_case("declined.json", 33);
  expect_incomplete(run_plugin(variables, "replay *.json"), "no kernel checked declined.json");

  ASSERT_EQ(run_plugin("", "run --seed 1 --cases 10 --out run").status, 0);
  EXPECT_EQ(isadiff("merge isadiff-out run").status, 3);
}

TEST_F(UncheckedRun, BenchOfADeclinedShapeIsIncomplete) {
  const Finished finished = shell(
      "DECLINE=odd_m isadiff bench --shape 2x8x8,33x8x8 --dtype f32 --time 1ms --target "
      "plugin:" PLUGIN_DIRECTORY "/configurable.so");
  EXPECT_EQ(finished.status, 3);
  EXPECT_THAT(finished.output, HasSubstr("every kernel declined gemm m=33"));
}

TEST_F(UncheckedRun, BitExactNeedsTwoTiers) {
  expect_incomplete(run_plugin("", "run --seed 1 --cases 10 --bit-exact"),
                    "--bit-exact compared nothing");
  const Finished sweep =
      isadiff("sweep --target libm --function exp --range 1:1 --tier scalar --bit-exact");
  EXPECT_EQ(sweep.status, 3);
  EXPECT_THAT(sweep.output, HasSubstr("--bit-exact compared nothing"));
}

TEST_F(UncheckedRun, EachValueOfStableNeedsAVariant) {
  EXPECT_EQ(run_plugin("", "run --seed 1 --cases 10 --stable repeats,batch").status, 0);
  expect_incomplete(run_plugin("", "run --seed 1 --cases 10 --stable repeats,threads"),
                    "--stable threads compared nothing");
}

}  // namespace
}  // namespace isadiff::test
