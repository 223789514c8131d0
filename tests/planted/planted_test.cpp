// The harness against kernels whose faults, or lack of them, are known.
#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <isadiff/gtest.hpp>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using Words = std::vector<std::string>;

class Planted : public ProgramTest {
 protected:
  Finished search(const std::string& fault, const std::string& options) const {
    const bool contraction = fault.contains(".gemm_") || fault.contains(".conv_");
    const std::string target = contraction ? "planted" : "planted_ops";
    return isadiff("run --jobs 1 --seed 1 --target " + target + " --kernel " + fault + " " +
                   options);
  }

  Words of_findings(const char* field, const std::string& out = "isadiff-out") const {
    Words texts;
    for (const JsonField& finding : report(out).at("findings").items()) {
      texts.push_back(finding.at(field).text());
    }
    return texts;
  }

  Words needs() const {
    Words words;
    for (const JsonField& need : report().at("findings")[0].at("needs").items()) {
      words.push_back(need.text());
    }
    return words;
  }
};

bool needs_large_sizes(const std::string& fault) { return fault.contains("_large_"); }

class EachFault : public Planted, public testing::WithParamInterface<std::string> {};

TEST_P(EachFault, GetsItsVerdictAndReplays) {
  const std::string verdict = GetParam().substr(0, GetParam().find('.'));
  std::string options = "--cases 200000 --fail-fast";
  if (verdict == "unstable") options += " --stable repeats,threads,alignment,batch";
  if (verdict == "timeout") options += " --timeout 0.3s";
  // A fault may sit behind a known behaviour, and has to show through it.
  if (verdict == "mismatch") options += " --allow overflow,flushed";
  // The GoogleTest layer's case count must find these, and their smallest cases are still large.
  if (needs_large_sizes(GetParam())) options = "--cases 2000 --fail-fast --no-shrink";
  const Finished run = search(GetParam(), options);
  ASSERT_EQ(run.status, 1) << run.output;
  ASSERT_EQ(of_findings("verdict")[0], verdict) << run.output;

  const Finished replay = shell(of_findings("replay")[0] + " --no-shrink --out again");
  ASSERT_EQ(replay.status, 1) << replay.output;
  EXPECT_THAT(of_findings("verdict", "again"), ElementsAre(verdict)) << replay.output;
}

Words fault_names() {
  Words names;
  for (const char* target : {"planted", "planted_ops"}) {
    for (const gtest::Kernel& kernel : gtest::kernels_of({.target = target})) {
      names.push_back(kernel.name);
    }
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Planted, EachFault, testing::ValuesIn(fault_names()),
                         [](const auto& row) { return row.param.substr(row.param.find('.') + 1); });

TEST_F(Planted, RightKernelsRaiseNoAlarm) {
  // These plain kernels are slow on the cache-block cases, which start at index 600.
  for (const std::string seed : {"1", "2", "3", "4"}) {
    const Finished run = isadiff("run --target unusual,unusual_ops --cases 600 --seed " + seed);
    EXPECT_EQ(run.status, 0) << run.output;
  }
}

TEST_F(Planted, BetaAndASumOfTheOtherSignMayMakeNanOfInfinity) {
  write("case.json", R"({"format": 1, "op": "gemm", "params": {"m": 1, "n": 1, "k": 1, "beta": 1},
      "post_ops": [{"function": "sum", "alpha": -2}], "tensors": {
      "src": {"type": "f32", "dims": [1, 1], "values": [1]},
      "weights": {"type": "f32", "dims": [1, 1], "values": [1]},
      "dst": {"type": "f32", "dims": [1, 1], "values": ["inf"]}}})");
  const Finished run = isadiff("replay case.json --target unusual");
  EXPECT_EQ(run.status, 0) << run.output;
}

TEST_F(Planted, AnOrderThatVariesIsNoFaultUnlessAskedAbout) {
  EXPECT_EQ(search("unstable.gemm_order_follows_call_count", "--cases 300").status, 0);
}

TEST_F(Planted, OneBugIsOneFindingThatSaysWhatItNeeds) {
  const Finished run = search("mismatch.gemm_transposed_tail_ignores_beta", "--cases 2500");
  ASSERT_THAT(of_findings("verdict"), ElementsAre("mismatch")) << run.output;
  EXPECT_THAT(needs(), IsSupersetOf({"n%8==5", "weights.permuted", "beta"}));
}

TEST_F(Planted, AFrequentBugDoesNotHideARareOne) {
  const Finished run = search("mismatch.gemm_two_unrelated_faults", "--cases 2500");
  EXPECT_THAT(of_findings("verdict"), ElementsAre("mismatch", "mismatch")) << run.output;
}

TEST_F(Planted, ABugDoesNotShrinkIntoAnother) {
  const std::string fault = "mismatch.gemm_every_tail_and_tall_matrices";
  EXPECT_THAT(search(fault, "--cases 600").output, HasSubstr("m>=41"));
  write("known.json", R"({"format": 1, "known": [{"target": "planted", "op": "gemm",
      "verdict": "mismatch", "symptom": "*", "code": "*", "when": ["n%8!=0"], "reason": "tail"}]})");
  const Finished run = search(fault, "--cases 600 --known known.json");
  EXPECT_EQ(run.status, 1) << run.output;
  EXPECT_THAT(needs(), Contains("m>=41"));
}

TEST_F(Planted, AFindingThatWasNotShrunkIsAcceptedOnlyForItsOwnShape) {
  const std::string fault = "mismatch.gemm_two_unrelated_faults";
  ASSERT_EQ(search(fault, "--cases 500 --no-shrink").status, 1);
  shell(R"(sed 's/"reason": ""/"reason": "seen"/' isadiff-out/to-accept.json >known.json)");
  EXPECT_EQ(search(fault, "--cases 500 --no-shrink --known known.json").status, 1);
}

TEST_F(Planted, AKnownStrayAccessDoesNotAcceptWrongValuesUnlessItSaysSo) {
  const auto status_with = [&](const std::string& more) {
    write("known.json", R"({"format": 1, "known": [{"target": "planted", "op": "gemm",
        "verdict": "memory", "symptom": "*", "code": "*", "when": ["m%4==1"], "reason": "seen")" +
                            more + "}]}");
    return search("memory.gemm_last_row_read_one_too_far",
                  "--cases 30 --dtype f32 --fail-fast --known known.json")
        .status;
  };
  EXPECT_EQ(status_with(""), 1);
  EXPECT_EQ(status_with(R"(, "wrong_values": true)"), 0);
}

TEST_F(Planted, AVariantThatCrashesIsUnstable) {
  write("case.json",
        R"({"format": 1, "op": "gemm", "params": {"m": 16, "n": 16, "k": 16}, "tensors": {
      "src": {"type": "f32", "dims": [16, 16]}, "weights": {"type": "f32", "dims": [16, 16]},
      "dst": {"type": "f32", "dims": [16, 16]}}})");
  const std::string replay =
      "replay case.json --target planted --kernel crash.gemm_assumes_aligned_weights";
  EXPECT_EQ(isadiff(replay).status, 0);
  EXPECT_EQ(isadiff(replay + " --stable alignment").status, 1);
  EXPECT_THAT(of_findings("verdict"), ElementsAre("unstable"));
}

TEST_F(Planted, ACrashInAnEarlierCallShrinksToThatCallAlone) {
  write("case.json", R"({"format": 1, "op": "gemm", "params": {"m": 3, "n": 3, "k": 3},
    "tensors": {"src": {"type": "f32"}, "weights": {"type": "f32"}, "dst": {"type": "f32"}},
    "earlier": [{"op": "gemm", "params": {"m": 1, "n": 1, "k": 1}, "threads": 2, "tensors":
      {"src": {"type": "f32"}, "weights": {"type": "f32"}, "dst": {"type": "f32"}}}]})");
  const Finished shrunk =
      isadiff("shrink case.json --target planted --kernel crash.gemm_asserts_on_idle_threads");
  EXPECT_EQ(shrunk.status, 1);
  EXPECT_THAT(of_findings("summary"), ElementsAre("m=1 n=1 k=1 threads=2"));
}

TEST_F(Planted, ATailBugShowsBesideSaturation) {
  EXPECT_EQ(search("mismatch.gemm_pairs_saturate_and_k_tail_dropped", "--cases 500").status, 1);
  EXPECT_THAT(of_findings("verdict"), Contains("mismatch"));
}

TEST_F(Planted, AMemoryFindingNamesTheOperandTheAccessAndTheOffset) {
  const Finished run = search("memory.gemm_reads_past_bias", "--cases 20000 --fail-fast");
  EXPECT_THAT(run.output, HasSubstr("read at byte offset 12 of bias"));
}

class GoogleTestLayer : public ProgramTest {
 protected:
  // What `body` reports, kept from the test that is running.
  template <class Body>
  std::vector<testing::TestPartResult> results_of(const Body& body) const {
    testing::TestPartResultArray caught;
    {
      const testing::ScopedFakeTestPartResultReporter reporter(&caught);
      body();
    }
    std::vector<testing::TestPartResult> results;
    for (int i = 0; i < caught.size(); ++i) results.push_back(caught.GetTestPartResult(i));
    return results;
  }

  const gtest::Suite suite{.target = "planted", .out = folder};
};

TEST_F(GoogleTestLayer, FailsWithTheShrunkCase) {
  const auto results = results_of([&] {
    gtest::check_kernel(suite, {"mismatch.gemm_k_tail_dropped", "gemm", "scalar", "native"});
  });
  ASSERT_EQ(results.size(), 1U);
  EXPECT_TRUE(results[0].failed());
  EXPECT_THAT(results[0].message(), HasSubstr(R"("k": 15)"));
}

TEST_F(GoogleTestLayer, SkipsATierThatTheHostLacks) {
  for (const char* via : {"", "qemu"}) {
    const auto results =
        results_of([&] { gtest::check_kernel(suite, {"any", "gemm", "amx", via}); });
    ASSERT_EQ(results.size(), 1U);
    EXPECT_TRUE(results[0].skipped());
  }
}

TEST_F(GoogleTestLayer, FailsASavedCaseThatNoKernelTakes) {
  write("f64.json", R"({"format": 1, "op": "gemm", "params": {"m": 1, "n": 1, "k": 1}, "tensors": {
      "src": {"type": "f64", "dims": [1, 1], "values": [2]},
      "weights": {"type": "f64", "dims": [1, 1], "values": [3]},
      "dst": {"type": "f64", "dims": [1, 1]}}})");
  const auto results = results_of([&] { gtest::check_saved_case(suite, folder / "f64.json"); });
  ASSERT_EQ(results.size(), 1U);
  EXPECT_TRUE(results[0].failed());
  EXPECT_THAT(results[0].message(), HasSubstr("takes no f64"));
}

}  // namespace
}  // namespace isadiff::test
