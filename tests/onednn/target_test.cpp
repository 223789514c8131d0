#include <gmock/gmock.h>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;

const std::string bugs = source_file("cases/saved/onednn");
const std::string on_sse41 = " --target onednn --tier sse41 --jobs 1 --no-shrink";

class OneDnnTarget : public ProgramTest {
 protected:
  void SetUp() override {
    if (!can_run("onednn", "sse41")) GTEST_SKIP() << "oneDNN cannot run sse41 here";
  }

  // `fields` come before the tensors of a two-element relu.
  Finished replay_relu(const std::string& fields, const std::string& layout = R"("layout": "a")") {
    write("case.json", R"({"format": 1, "op": "eltwise", )" + fields + R"(
      "params": {"dims": [2], "function": "relu", "alpha": 0, "beta": 0},
      "tensors": {"src": {"type": "f32", "values": [-1, 2], )" +
                           layout + R"(},
                  "dst": {"type": "f32", )" +
                           layout + "}}}");
    return isadiff("replay case.json" + on_sse41);
  }
};

TEST_F(OneDnnTarget, EveryKernelGetsCasesAndPassesMostOfThem) {
  for (const std::string kernel :
       {"matmul", "inner_product", "sgemm", "int8_gemm", "convolution", "softmax", "eltwise",
        "reorder", "pooling", "layer_normalization", "rnn"}) {
    isadiff("run --seed 1 --cases 60 --size small --kernel " + kernel + on_sse41);
    double passed = 0;
    double failed = 0;
    for (const JsonField& cell : report().at("cells").items()) {
      for (const char* verdict : {"exact", "within"}) {
        if (const auto count = cell.at("counts").find(verdict)) passed += count->number();
      }
      for (const char* verdict : {"mismatch", "memory", "crash", "error"}) {
        if (const auto count = cell.at("counts").find(verdict)) failed += count->number();
      }
    }
    EXPECT_GE(passed, 10) << kernel;
    EXPECT_GT(passed, 2 * failed) << kernel;
  }
}

TEST_F(OneDnnTarget, AnImplementationIsPickedByNameOrNumber) {
  EXPECT_THAT(replay_relu("").output, HasSubstr("jit:sse41"));
  EXPECT_THAT(replay_relu(R"("implementation": "ref:any",)").output, HasSubstr("ref:any"));
  EXPECT_THAT(replay_relu(R"("implementation_index": 1,)").output, HasSubstr("ref:any"));
}

TEST_F(OneDnnTarget, ANameFromAnotherTierPicksTheSameFamily) {
  const Finished finished =
      replay_relu(R"("implementation": "jit:avx512_core", "implementation_index": 1,)");
  EXPECT_THAT(finished.output, HasSubstr("jit:sse41"));
}

TEST_F(OneDnnTarget, AnOperandShorterThanItsDescriptorIsCheckedWithoutAlarm) {
  const Finished finished = replay_relu("", R"("stride_padding": [2])");
  EXPECT_EQ(finished.status, 0) << finished.output;
}

TEST_F(OneDnnTarget, AnEmptyTensorOfZeroPointsIsNotRead) {
  write("case.json", R"({"format": 1, "op": "gemm", "params": {"m": 1, "n": 0, "k": 1},
    "tensors": {"src": {"type": "s8"}, "weights": {"type": "s8"}, "dst": {"type": "s32"},
                "weights_zero_points": {"type": "s32", "dims": [1, 0]}}})");
  const Finished finished = isadiff("replay case.json --kernel int8_gemm" + on_sse41);
  EXPECT_EQ(finished.status, 0) << finished.output;
}

TEST_F(OneDnnTarget, AZeroPointOfASumIntoFloatsIsUnsupportedThoughOneDnnAcceptsIt) {
  write("case.json", R"({"format": 1, "op": "reorder", "params": {"dims": [1]},
    "post_ops": [{"function": "sum", "alpha": 0.5, "beta": 3}],
    "tensors": {"src": {"type": "f32"}, "dst": {"type": "f32"}}})");
  EXPECT_THAT(isadiff("replay case.json" + on_sse41).output,
              testing::ContainsRegex("unsupported .* only into integers"));
}

TEST_F(OneDnnTarget, AnOverflowOnThePathForAZeroPointOf0IsConfirmedOnThatPath) {
  write("case.json", R"({"format": 1, "op": "gemm", "params": {"m": 1, "n": 6, "k": 5}, "tensors": {
    "src": {"type": "s8", "values": [1, 1, 71, 1, 91]},
    "weights": {"type": "s8", "values": [[1, 1, 1, 1, 1, 1], [1, 1, 1, 1, 1, 49],
        [26, 1, 1, 1, 126, -120], [1, 1, 1, 1, -26, -90], [1, 1, 1, 1, -22, 65]]},
    "dst": {"type": "s8"}, "src_zero_points": {"type": "s32", "dims": [1, 1], "values": [0]}}})");
  isadiff("replay case.json --kernel matmul" + on_sse41);
  EXPECT_EQ(count_of("overflow"), 1);
  EXPECT_EQ(count_of("mismatch"), 0);
}

TEST_F(OneDnnTarget, ASumThatIsRoundedBeforeAndAfterTheZeroPointOfDstPassesThroughF32) {
  write("case.json",
        R"({"format": 1, "op": "gemm", "params": {"m": 1, "n": 2, "k": 521}, "tensors": {
    "src": {"type": "u8", "fill": {"kind": "steps", "low": 255, "high": 255}},
    "weights": {"type": "s8", "fill": {"kind": "steps", "low": 127, "high": 127}},
    "dst": {"type": "s32"}, "dst_zero_points": {"type": "s32", "dims": [1, 2], "values": [1, 1]}}})");
  isadiff("replay case.json --kernel matmul" + on_sse41);
  EXPECT_EQ(count_of("s32-via-f32"), 1);
  EXPECT_EQ(count_of("mismatch"), 0);
}

TEST_F(OneDnnTarget, TheKnownFindingsCoverTheSavedBugsOfTheirRelease) {
  const std::string replay =
      "replay " + bugs + " --target onednn --jobs 1 --no-shrink --timeout 0.2s";
  const Finished plain = isadiff(replay);
  if (!plain.output.contains("oneDNN 3.13.4")) GTEST_SKIP() << "another release";
  EXPECT_EQ(plain.status, 1);
  const Finished known = isadiff(replay + " --allow halved-weights --known " +
                                 source_file("known/onednn-3.13.4.json"));
  EXPECT_EQ(known.status, 0) << known.output;
}

TEST_F(OneDnnTarget, TheSavedBugsAreRightOnOurOwnKernels) {
  const Finished finished = isadiff("replay " + bugs + " --target builtin --jobs 1");
  EXPECT_EQ(finished.status, 0) << finished.output;
}

}  // namespace
}  // namespace isadiff::test
