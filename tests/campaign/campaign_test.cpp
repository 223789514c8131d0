// run, replay, shrink and list, from the command line.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;

const std::string overflow_case = source_file("cases/saved/onednn-1354-int8-overflow.json");

class Campaign : public ProgramTest {
 protected:
  std::vector<JsonField> findings() const { return report().at("findings").items(); }
};

// Tests of the saturating int8 sequence, which needs a tier that has it.
class Saturating : public Campaign {
 protected:
  void SetUp() override {
    if (!can_run("classic", "sse41")) GTEST_SKIP() << "sse41 cannot run here";
  }
};

class OneDnn : public Campaign {
 protected:
  void SetUp() override {
    if (!can_run("onednn", "avx2")) GTEST_SKIP() << "oneDNN cannot run avx2 here";
  }
};

TEST_F(Campaign, BuiltinConformsOnEveryNativeTier) {
  const Finished run = isadiff("run --seed 1 --cases 1000");
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_GT(count_of("exact"), 1000);
  EXPECT_GT(count_of("within"), 100);
}

TEST_F(Campaign, BuiltinInt8HasTheSameBitsOnEveryTierWhateverTheCircumstances) {
  const Finished run = isadiff(
      "run --seed 2 --cases 300 --dtype 'u8s8*' --bit-exact --stable repeats,alignment,batch");
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_EQ(report().at("agreements")[0].at("classes").size(), 1U);
}

TEST_F(Campaign, BuiltinIsExactOnTheSavedOverflowCase) {
  EXPECT_EQ(isadiff("replay " + overflow_case).status, 0);
  EXPECT_GT(count_of("exact"), 0);
  EXPECT_EQ(count_of("within"), 0);
}

TEST_F(Campaign, CountsDoNotDependOnTheNumberOfJobs) {
  ASSERT_EQ(isadiff("run --seed 3 --cases 500 --jobs 1").status, 0);
  const int64_t alone = count_of("within");
  ASSERT_EQ(isadiff("run --seed 3 --cases 500 --jobs 3").status, 0);
  EXPECT_EQ(count_of("within"), alone);
}

TEST_F(Campaign, NeverPassesWhenNothingWasChecked) {
  EXPECT_EQ(isadiff("run --cases 0").status, 3);
  EXPECT_EQ(isadiff("run --op rnn").status, 3);
  EXPECT_EQ(isadiff("run --cases 5 --tier scalar,amx").status, 3);
  EXPECT_EQ(shell("mkdir empty && isadiff replay empty").status, 3);
}

TEST_F(Campaign, NeverPassesWhenSomethingNamedCheckedNothing) {
  for (const auto& [arguments, idle] :
       {std::pair{"--op gemm,rnn", "op rnn"},
        {"--dtype f32,f64", "type f64"},
        {"--op gemm --target builtin,unusual_ops", "target unusual_ops"},
        {"--dtype f32 --kernel gemm_f32,gemm_int8", "kernel gemm_int8"},
        {"--tier scalar,amx", "tier amx"}}) {
    const Finished run = isadiff(std::string("run --seed 1 --cases 30 --size small ") + arguments);
    EXPECT_EQ(run.status, 3) << run.output;
    EXPECT_THAT(run.output, HasSubstr(std::string(idle) + " was asked for, and was not checked"));
    EXPECT_GT(count_of("exact"), 0);
  }
}

TEST_F(Campaign, NamesThatAllCheckedSomethingPassInAnyLetterCase) {
  const Finished run = isadiff("run --seed 1 --cases 200 --op GEMM,conv --dtype 'F32,u8s8*'");
  EXPECT_EQ(run.status, 0) << run.output;
}

TEST_F(Campaign, OffersTheNearestNameForAMistypedOne) {
  for (const auto& [arguments, nearest] : {std::pair{"rnu", "'run'"},
                                           {"run --tier avx3", "'avx"},
                                           {"run --op cnov", "'conv'"},
                                           {"run --target biultin", "'builtin'"},
                                           {"run --sede 1", "'seed'"},
                                           {"run --dtype u8s8s33", "'u8s8s32'"},
                                           {"run --allow overflwo", "'overflow'"}}) {
    const Finished run = isadiff(arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_THAT(run.output, HasSubstr(std::string("did you mean ") + nearest));
  }
}

TEST_F(Campaign, RefusesABadCaseFileByNameAndField) {
  write("bad.json", R"({"format": 1, "op": "gemm", "params": {"m": "many"}})");
  const Finished run = isadiff("replay bad.json");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.output, HasSubstr("bad.json: params.m: expected a number"));
}

TEST_F(Campaign, ReplayCommandCarriesTolerancesFromVariablesAndTheTimeout) {
  write("my rules.json", "[]");
  const Finished run = shell(
      "ISADIFF_TOLERANCES='my rules.json' ISADIFF_ATOL=0 ISADIFF_RTOL=0 isadiff run "
      "--timeout 1m --op gemm --dtype f32 --tier scalar --seed 1 --cases 40 --no-shrink");
  ASSERT_EQ(run.status, 1) << run.output;
  const std::string replay = findings()[0].at("replay").text();
  EXPECT_THAT(replay, testing::EndsWith(R"(--timeout 1m --tolerances '[{"atol":0},{"rtol":0}]')"));
  EXPECT_EQ(shell(replay).status, 1);
}

TEST_F(Saturating, OverflowIsOneShrunkFindingThatReplays) {
  const Finished run = isadiff("run --target classic --op gemm --seed 1 --cases 1000 --tier sse41");
  ASSERT_EQ(run.status, 1) << run.output;
  ASSERT_EQ(findings().size(), 1U) << run.output;
  EXPECT_EQ(findings()[0].at("verdict").text(), "overflow");
  EXPECT_EQ(findings()[0].at("input_elements").number(), 4);
  EXPECT_THAT(run.output, HasSubstr("saturates to"));
  EXPECT_EQ(shell(findings()[0].at("replay").text()).status, 1);
  EXPECT_EQ(isadiff("replay isadiff-out --target builtin").status, 0);
}

TEST_F(Saturating, AllowedOverflowPassesButIsFlagged) {
  const Finished run =
      isadiff("replay " + overflow_case + " --target classic --tier sse41 --allow overflow");
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output, HasSubstr("overflow (allowed)"));
}

TEST_F(Saturating, BitExactFailsOnAnAllowedDifference) {
  EXPECT_EQ(isadiff("replay " + overflow_case +
                    " --target classic --tier scalar,sse41 --allow overflow --bit-exact")
                .status,
            1);
}

TEST_F(Saturating, FlagsBeatVariablesWhichBeatTheInheritedFile) {
  write(
      "loose.json",
      R"([{"tier": "sse41", "dtype": "u8s8s32", "mismatch_rate": "25%"}, {"op": "gemm", "mismatch_rate": 0}])");
  const std::string replay = "ISADIFF_TOLERANCES=loose.json isadiff replay " + overflow_case +
                             " --target classic --tier sse41";
  EXPECT_EQ(shell(replay).status, 0);
  EXPECT_EQ(count_of("tolerated"), 1);
  EXPECT_EQ(shell("ISADIFF_MISMATCH_RATE=0.1 " + replay).status, 1);
  EXPECT_EQ(shell("ISADIFF_MISMATCH_RATE=0.1 " + replay + " --mismatch-rate 0.3").status, 0);
}

TEST_F(Saturating, KnownFindingsMatchNarrowlyAndAreMissedWhenGone) {
  const auto run_knowing = [&](const std::string& when) {
    write("known.json",
          R"({"format": 1, "known": [{"target": "Classic", "op": "gemm", "verdict": "overflow",
          "symptom": "", "code": "*", "when": [")" +
              when + R"("], "reason": "as designed"}]})");
    return isadiff(
        "run --target classic --op gemm --seed 1 --cases 300 --tier sse41 --known known.json");
  };
  EXPECT_EQ(run_knowing("k>=2").status, 0);
  EXPECT_EQ(run_knowing("k>=20").status, 1);
  const Finished stale = run_knowing("k==0");
  EXPECT_EQ(stale.status, 1);
  EXPECT_THAT(stale.output, HasSubstr("did not occur"));
}

TEST_F(OneDnn, OverflowsOnTheSavedCase) {
  EXPECT_EQ(isadiff("replay " + overflow_case + " --target onednn --tier avx2").status, 1);
  ASSERT_EQ(findings().size(), 1U);
  EXPECT_EQ(findings()[0].at("verdict").text(), "overflow");
  EXPECT_EQ(findings()[0].at("worst").at("expected").number(), 47455);
  EXPECT_EQ(findings()[0].at("worst").at("got").number(), 33038);
}

TEST_F(OneDnn, OverflowShrinksToFourInputElements) {
  EXPECT_EQ(isadiff("shrink " + overflow_case + " --target onednn --tier avx2").status, 1);
  EXPECT_EQ(findings()[0].at("input_elements").number(), 4);
}

}  // namespace
}  // namespace isadiff::test
