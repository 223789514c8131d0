// The deviations of docs/bugs.md are not findings, and the cases adjacent to them are checked.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

struct DeviationEdit {
  const char* case_name;
  const char* sed_script;  // Moves the case inside the contract.
};

class OneDnnDeviation : public ProgramTest {
 protected:
  void SetUp() override {
    if (!can_run("onednn", "sse41")) GTEST_SKIP() << "oneDNN cannot run sse41 here";
  }

  static std::string get_case_path(const std::string& name) {
    return source_file("cases/saved/deviations/onednn/" + name + ".json");
  }

  Finished replay_on_sse41(const std::string& path) const {
    return isadiff("replay " + path + " --target onednn --tier sse41 --jobs 1 --no-shrink");
  }
};

constexpr DeviationEdit deviation_edits[]{
    {"pool-max-infinity", R"(s/"max"/"average"/)"},
    {"pool-max-mixed-types", "s/-19/19/"},
    {"pool-max-mixed-types", "/post_ops/d"},
    {"rnn-sum-shift", R"(s/"data_shift": 1/"data_shift": 0/)"},
    {"rnn-sum-saturates", "s/206/127/"},
    {"reorder-dst-zero-points",
     R"(/dst_zero_points/,$ {s/"dims": \[2\]/"dims": [1]/; s/\[1, 0\]/[1]/})"},
    {"reorder-empty-zero-points", R"(s/dst_zero_points/src_scales/; s/"s32"/"f32"/)"},
    {"gemm-int8-k-0",
     R"(s/"k": 0/"k": 1/; s/\[1, 0\]\|\[0, 1\]/[1, 1]/; s/"values": \[\]/"values": [1]/)"},
};

TEST_F(OneDnnDeviation, EachIsOutsideTheContractAndItsNeighbourPasses) {
  for (const auto& [case_name, sed_script] : deviation_edits) {
    SCOPED_TRACE(std::string(case_name) + ": " + sed_script);
    const Finished excluded = replay_on_sse41(get_case_path(case_name));
    EXPECT_EQ(excluded.status, 3) << excluded.output;
    EXPECT_EQ(count_of("unsupported"), 1) << excluded.output;

    write("edit.sed", sed_script);
    ASSERT_EQ(shell("sed -f edit.sed " + get_case_path(case_name) + " > case.json").status, 0);
    const Finished neighbour = replay_on_sse41("case.json");
    EXPECT_EQ(neighbour.status, 0) << neighbour.output;
  }
}

TEST_F(OneDnnDeviation, SgemmIsCheckedWithAlphaAndBetaZero) {
  const Finished finished = replay_on_sse41(get_case_path("gemm-sgemm-alpha-0"));
  EXPECT_EQ(finished.status, 0) << finished.output;
  EXPECT_EQ(count_of("exact"), 1) << finished.output;
}

TEST_F(OneDnnDeviation, AnUnwrittenOutputIsAMismatchWithAlphaAndBetaZero) {
  ASSERT_EQ(shell(R"(sed 's/"alpha": 1/"alpha": 0/' )" +
                  source_file("cases/saved/onednn/gemm-k-0.json") + " > case.json")
                .status,
            0);
  const Finished finished = replay_on_sse41("case.json");
  if (!finished.output.contains("oneDNN 3.13.4")) GTEST_SKIP() << "another release";
  EXPECT_EQ(count_of("mismatch"), 1) << finished.output;
}

TEST_F(OneDnnDeviation, VaryingDstScalesFollowTheManualOfTheLoadedVersion) {
  const Finished finished = replay_on_sse41(source_file("cases/saved/onednn/gemm-dst-scales.json"));
  if (finished.output.contains("oneDNN 3.11") || finished.output.contains("oneDNN 3.12")) {
    EXPECT_EQ(count_of("unsupported"), 1) << finished.output;
  } else {
    if (!finished.output.contains("oneDNN 3.13.4")) GTEST_SKIP() << "another release";
    EXPECT_EQ(count_of("mismatch"), 1) << finished.output;
  }
}

TEST_F(OneDnnDeviation, OurOwnKernelsPassTheCases) {
  const Finished finished =
      isadiff("replay " + source_file("cases/saved/deviations") + " --target builtin --jobs 1");
  EXPECT_EQ(finished.status, 0) << finished.output;
}

}  // namespace
}  // namespace isadiff::test
