// No tolerance or inherited variable changes a verdict without appearing in the reports.
#include <isadiff/gtest.hpp>

#include "configurable.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class ToleranceReport : public ConfigurableTest {
 protected:
  ToleranceReport() { write_case("case.json", 2); }

  // One of the two kernels is off by 0.001.
  Finished replay_case(const std::string& variables, const std::string& options = "") const {
    return run_plugin("ERROR=0.001 " + variables, "replay case.json " + options);
  }
};

TEST_F(ToleranceReport, EveryFormatNamesTheToleranceItsSourceAndItsPasses) {
  const Finished finished = replay_case("ISADIFF_ATOL=1e-2");
  ASSERT_EQ(finished.status, 0) << finished.output;
  for (const std::string& text : {finished.output, read("isadiff-out/report.html"),
                                  read("isadiff-out/summary.md"), read("isadiff-out/junit.xml")}) {
    EXPECT_THAT(text, HasSubstr("--atol 0.01 from ISADIFF_ATOL:"));
    EXPECT_THAT(text, HasSubstr("1 of 2 checks passed only through it"));
  }
  const JsonField usage = report().at("tolerances")[0];
  EXPECT_EQ(usage.at("source").text(), "ISADIFF_ATOL");
  EXPECT_EQ(usage.at("check_count").number(), 2);
  EXPECT_EQ(usage.at("dependent_pass_count").number(), 1);
}

TEST_F(ToleranceReport, DefaultBoundsAddNoSection) {
  EXPECT_THAT(replay_case("ISADIFF_REPORT_LIMIT=3").output, Not(HasSubstr("Tolerances in force")));
  EXPECT_EQ(report().at("tolerances").size(), 0U);
}

TEST_F(ToleranceReport, AnyFlagReplacesVariablesAndFileWhole) {
  write("loose.json", R"([{"atol": 1}])");
  write("strict.json", R"([{"ulp": 4}])");
  for (const char* variables :
       {"ISADIFF_ATOL=1e-2", "ISADIFF_MISMATCH_RATE=1", "ISADIFF_TOLERANCES=loose.json"}) {
    EXPECT_EQ(replay_case(variables, "--report-limit 1").status, 0) << variables;
    for (const char* options : {"--ulp 4", "--max-outlier 1", "--tolerances strict.json"})
      EXPECT_EQ(replay_case(variables, options).status, 1) << variables << " " << options;
  }
  const Finished finished = replay_case("", "--tolerances loose.json --ulp 4");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.output, HasSubstr("--ulp 4 replaces all of --tolerances loose.json"));
}

TEST_F(ToleranceReport, NamesEachRuleOfAFileEvenIfUnused) {
  write("rules.json", R"([{"op": "softmax", "ulp": 64}, {"op": "gemm", "mismatch_rate": "100%"}])");
  const Finished finished = replay_case("", "--tolerances rules.json");
  EXPECT_EQ(finished.status, 0);
  const JsonField usages = report().at("tolerances");
  ASSERT_EQ(usages.size(), 2U);
  EXPECT_EQ(usages[0].at("source").text(), "rule 2 of --tolerances rules.json (op gemm)");
  EXPECT_EQ(usages[0].at("dependent_pass_count").number(), 1);
  EXPECT_EQ(usages[1].at("settings").text(), "--ulp 64");
  EXPECT_EQ(usages[1].at("check_count").number(), 0);
}

TEST_F(ToleranceReport, ReplayCommandReproducesAnInheritedFileAndVariable) {
  write("rules.json", R"([{"op": "gemm", "rtol": 1e-5}])");
  ASSERT_EQ(replay_case("ISADIFF_TOLERANCES=rules.json ISADIFF_ULP=8").status, 1);
  const std::string command = report().at("findings")[0].at("replay").text();
  EXPECT_EQ(shell("ERROR=0.001 ISADIFF_ATOL=1 " + command).status, 1);
  EXPECT_EQ(report().at("tolerances")[0].at("settings").text(), "--rtol 1e-05 --ulp 8");
}

TEST_F(ToleranceReport, MergeSumsPassesAndNamesShardsThatDiffer) {
  const auto run_shard = [&](int shard, const std::string& variables) {
    run_plugin(variables, fmt::format("run --seed 1 --cases 30 --shard {0}/3 --out s{0}", shard));
    return report(fmt::format("s{}", shard));
  };
  const auto get_pass_count = [](const JsonField& result) {
    return result.at("tolerances")[0].at("dependent_pass_count").number();
  };
  const std::string variables = "ERROR=0.001 ISADIFF_MISMATCH_RATE=1";
  const double pass_count =
      get_pass_count(run_shard(1, variables)) + get_pass_count(run_shard(2, variables));
  run_shard(3, "OMP_THREAD_LIMIT=1");
  const Finished merged = isadiff("merge s1 s2 s3 --out all | tr -s ' \\n' ' '");
  EXPECT_GT(pass_count, 0);
  EXPECT_EQ(get_pass_count(report("all")), pass_count);
  EXPECT_THAT(merged.output,
              HasSubstr("the runs differ in tolerance: --mismatch-rate 1 in s1 (shard "
                        "1/3) and s2 (shard 2/3); none in s3 (shard 3/3)"));
  EXPECT_THAT(merged.output, HasSubstr("OMP_THREAD_LIMIT=1 in s3"));
}

TEST_F(ToleranceReport, CompareNamesItsTolerance) {
  write("actual.raw", "ab");
  write("expected.raw", "ac");
  const std::string command = "ISADIFF_ATOL=1 isadiff compare actual.raw expected.raw --dtype u8";
  EXPECT_THAT(shell(command).output,
              HasSubstr("ISADIFF_ATOL: 1 of 1 check passed only through it"));
  const JsonField result = JsonField::parse(shell(command + " --json").output);
  EXPECT_EQ(result.at("tolerances")[0].at("dependent_pass_count").number(), 1);
  EXPECT_EQ(shell(command + " --rtol 1e-9").status, 1);
}

TEST_F(ToleranceReport, SweepNamesItsTolerance) {
  const Finished finished = isadiff(
      "sweep --target planted_ops --kernel mismatch.eltwise_exp_has_19_bits --function exp "
      "--range 1:1.01 --ulp 17");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.output, testing::ContainsRegex("--ulp 17 from the command line: +[1-9]"));
}

TEST_F(ToleranceReport, ExportNamesItsTolerance) {
  EXPECT_THAT(shell("ISADIFF_ATOL=0.5 isadiff export case.json --format cblas").output,
              HasSubstr("// Tolerance: --atol 0.5 from ISADIFF_ATOL\n"));
  EXPECT_THAT(shell("ERROR=0.001 ISADIFF_ATOL=0.5 isadiff export case.json --format markdown "
                    "--target plugin:" PLUGIN_DIRECTORY "/configurable.so")
                  .output,
              HasSubstr("1 of 2 checks passed only through it"));
}

TEST_F(ToleranceReport, GoogleTestLayerRecordsTheToleranceOfAPass) {
  const gtest::Suite suite{.target = "plugin:" PLUGIN_DIRECTORY "/configurable.so",
                           .options = {"--atol", "0.01", "--launcher", "scalar=env ERROR=0.001"},
                           .out = folder};
  gtest::check_saved_case(suite, folder / "case.json");
  const testing::TestResult& result =
      *testing::UnitTest::GetInstance()->current_test_info()->result();
  ASSERT_GE(result.test_property_count(), 1);
  EXPECT_STREQ(result.GetTestProperty(0).value(),
               "--atol 0.01 from the command line: 1 of 2 checks passed only through it");
}

TEST_F(ToleranceReport, ListsOnlyVariablesThatAffectKernels) {
  const Finished finished = replay_case("ONEDNN_CPU_ISA_HINTS=PREFER_YMM MY_TOKEN=confidential");
  EXPECT_THAT(finished.output, HasSubstr("ONEDNN_CPU_ISA_HINTS=PREFER_YMM"));
  EXPECT_THAT(read("isadiff-out/report.json"), Not(HasSubstr("confidential")));
}

}  // namespace
}  // namespace isadiff::test
