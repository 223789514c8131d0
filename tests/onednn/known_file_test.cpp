// The shipped known file must accept oneDNN's defects, and no fault that is added beside them.
#include <gmock/gmock.h>

#include "reports/json.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

struct AddedFault {
  const char* name;
  const char* kernel;
};

class OneDnnKnownFile : public ProgramTest, public testing::WithParamInterface<AddedFault> {
 protected:
  void SetUp() override {
    if (!can_run("onednn", "avx2")) GTEST_SKIP() << "oneDNN cannot run avx2 here";
    shell(R"(sed 's/"target": "onednn"/"target": "onednn_with_fault"/' )" +
          source_file("known/onednn-3.13.4.json") + " >known.json");
  }
};

TEST_P(OneDnnKnownFile, DoesNotAcceptAnAddedFault) {
  const std::string options =
      " --target onednn_with_fault --tier avx2 --jobs 1 --known known.json"
      " --allow overflow,halved-weights,s32-via-f32,flushed --kernel " +
      std::string(GetParam().kernel);
  const Finished run =
      shell("ADDED_FAULT=" + std::string(GetParam().name) +
            " isadiff run --seed 1 --cases 20000 --size small --fail-fast" + options);
  if (!run.output.contains("oneDNN 3.13.4")) GTEST_SKIP() << "another release";
  ASSERT_EQ(run.status, 1) << run.output;
  const Finding finding = parse_report(report()).findings.at(0);
  EXPECT_EQ(finding.verdict, Verdict::mismatch);
  // Without the added fault, the case of the finding passes or is accepted.
  const Finished replay =
      isadiff("replay isadiff-out/" + finding.case_file + " --out without" + options);
  EXPECT_EQ(replay.status, 0) << run.output << replay.output;
}

INSTANTIATE_TEST_SUITE_P(Faults, OneDnnKnownFile,
                         testing::Values(AddedFault{"per_channel_reorder", "reorder"},
                                         AddedFault{"transposed_matmul", "matmul"},
                                         AddedFault{"channels_last_softmax", "softmax"},
                                         AddedFault{"per_tensor_zero_point", "reorder"},
                                         AddedFault{"layernorm_tail", "layer_normalization"}),
                         [](const auto& row) { return row.param.name; });

}  // namespace
}  // namespace isadiff::test
