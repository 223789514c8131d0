// What a finding says must be true, and must not depend on how the run was scheduled.
#include "findings_fixture.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

using Findings = FindingsTest;

const std::string misleading = " --target misleading_faults --jobs 1 --kernel ";

TEST_F(Findings, AnErrorTextWithNumbersIsOneShrunkFinding) {
  const std::string run = "run --cases 400" + misleading + "numbers_in_error --seed ";
  ASSERT_EQ(isadiff(run + "1").status, 1);
  const std::vector<Finding> findings = load_findings();
  ASSERT_THAT(findings, SizeIs(1));
  EXPECT_EQ(findings[0].summary, "m=1 n=1 k=2");
  EXPECT_EQ(findings[0].symptom, "no tile for 1x1 with k=2");
  EXPECT_GT(findings[0].hits, 20);
  accept_findings();
  EXPECT_EQ(isadiff(run + "2 --known known.json").status, 0);
}

// The kernel fails at random, and 1 time in 1,000 in all 20 reruns, so this makes several attempts.
TEST_F(Findings, AnIntermittentFailureShowsItsRateAndNoPassingLane) {
  bool has_shown_rate = false;
  for (int attempt = 0; attempt < 3 && !has_shown_rate; ++attempt) {
    const Finished run =
        isadiff("run --seed 1 --cases 100 --fail-fast" + misleading + "intermittent");
    ASSERT_EQ(run.status, 1);
    const Finding finding = load_findings().at(0);
    has_shown_rate =
        run.output.contains("intermittent: failed") && finding.failure_rate->run_count == 20;
    EXPECT_EQ(finding.verdict, Verdict::mismatch);
    EXPECT_THAT(finding.passing_lanes, IsEmpty());
  }
  EXPECT_TRUE(has_shown_rate);
  EXPECT_THAT(read("isadiff-out/to-accept.json"), HasSubstr(R"("intermittent": true)"));
}

TEST_F(Findings, ABehaviourThatFitsOneOutputByChanceIsNoExplanation) {
  // 3 * 3 / 4 rounds to 2. The kernel gives 3, and so would a weight of 4.
  write("case.json", R"({"format": 1, "op": "gemm", "params": {"m": 1, "n": 1, "k": 1}, "tensors": {
      "src": {"type": "s8", "values": [3]}, "weights": {"type": "s8", "values": [3]},
      "dst_scales": {"type": "f32", "values": [4]}, "dst": {"type": "s8"}}})");
  const Finished replay =
      isadiff("replay case.json --allow halved-weights" + misleading + "wrong_rounding_constant");
  EXPECT_EQ(replay.status, 1) << replay.output;
  EXPECT_EQ(count_of("mismatch"), 1);
  isadiff("run --seed 1 --cases 3000 --size small --no-shrink" + misleading +
          "wrong_rounding_constant");
  EXPECT_GT(count_of("mismatch"), 100);
  EXPECT_EQ(count_of("halved-weights"), 0);
}

TEST_F(Findings, FlushingDoesNotExplainAKernelThatAlwaysWritesZeros) {
  write("case.json", R"({"format": 1, "op": "gemm", "params": {"m": 1, "n": 1, "k": 1}, "tensors": {
      "src": {"type": "f32", "values": [1e-39]}, "weights": {"type": "f32", "values": [1]},
      "dst": {"type": "f32"}}})");
  EXPECT_EQ(isadiff("replay case.json --allow flushed" + misleading + "writes_zeros").status, 1);
  EXPECT_EQ(count_of("mismatch"), 1);
}

TEST_F(Findings, ARoundingBugGetsNoConditionOnSizes) {
  isadiff(
      "run --seed 1 --cases 600 --size small --jobs 1 --target planted --kernel "
      "mismatch.gemm_ties_round_away_from_zero");
  ASSERT_THAT(load_findings(), testing::Not(IsEmpty()));
  for (const Finding& finding : load_findings()) {
    for (const std::vector<std::string>& needs : finding.regions)
      EXPECT_THAT(needs, testing::Each(testing::Not(testing::ContainsRegex("^[mnk][%<=>]"))));
  }
}

TEST_F(Findings, AreTheSameWithAnyNumberOfJobs) {
  const auto summarize = [&](int job_count) {
    const std::string output_directory = "jobs" + std::to_string(job_count);
    isadiff(
        "run --seed 5 --cases 1200 --size small --target planted,planted_ops --kernel "
        "mismatch.gemm_two_unrelated_faults,mismatch.gemm_every_tail_and_tall_matrices,"
        "mismatch.conv_padding_assumed_symmetric,mismatch.softmax_keeps_the_maximum_in --jobs " +
        std::to_string(job_count) + " --out " + output_directory);
    std::vector<std::string> lines;
    for (const Finding& finding : load_findings(output_directory))
      lines.push_back(read(output_directory + "/" + finding.case_file) + finding.origin +
                      std::to_string(finding.hits));
    lines.push_back(read(output_directory + "/to-accept.json"));
    return lines;
  };
  const std::vector<std::string> one_job = summarize(1);
  EXPECT_GT(one_job.size(), 5U);
  EXPECT_EQ(summarize(2), one_job);
  EXPECT_EQ(summarize(5), one_job);
}

}  // namespace
}  // namespace isadiff::test
