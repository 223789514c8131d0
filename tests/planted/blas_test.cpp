// The BLAS targets, on the libraries that are installed.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;

class Blas : public ProgramTest {};

TEST_F(Blas, AMissingLibraryIsNotRunAndSaysWhy) {
  for (const std::string target : {"cblas", "openblas", "blis"}) {
    const Finished run = isadiff("run --cases 1 --target " + target + ":./absent.so");
    EXPECT_EQ(run.status, 3) << run.output;
    EXPECT_THAT(read("isadiff-out/report.json"), HasSubstr("cannot load ./absent.so"));
  }
}

TEST_F(Blas, ALibraryWithoutGemmIsNotRun) {
  EXPECT_EQ(isadiff("run --cases 1 --target cblas:libm.so.6").status, 3);
  EXPECT_THAT(read("isadiff-out/report.json"), HasSubstr("exports neither cblas_sgemm"));
}

TEST_F(Blas, EveryGeneratedCaseMapsToACallThatIsRight) {
  if (!can_run("blis", "scalar")) GTEST_SKIP() << "BLIS is not installed";
  const Finished run = isadiff("run --target blis --tier scalar --threads 1 --seed 1 --cases 2000");
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_FALSE(report().at("cells")[0].at("counts").find("unsupported")) << run.output;
}

TEST_F(Blas, BlisOverReadsAreSeparateFindings) {
  if (!can_run("blis", "avx2")) GTEST_SKIP() << "BLIS cannot run avx2 here";
  const Finished run = isadiff("replay --target blis --tier avx2 " +
                               source_file("cases/saved/blis/sgemm-reads-past-dst.json") + " " +
                               source_file("cases/saved/blis/sgemm-reads-past-src.json"));
  if (!run.output.contains("BLIS 0.9.0")) GTEST_SKIP() << "they are bugs of 0.9.0";
  ASSERT_EQ(report().at("findings").size(), 2U) << run.output;
  EXPECT_THAT(run.output, HasSubstr("offset 16 of dst"));
  EXPECT_THAT(run.output, HasSubstr("offset 32 of src"));
}

TEST_F(Blas, BlisGetsNanExceptInMatrixVectorProducts) {
  if (!can_run("blis", "scalar")) GTEST_SKIP() << "BLIS is not installed";
  const std::string options = " --target blis --tier scalar";
  const Finished excluded = isadiff(
      "replay " + source_file("cases/saved/deviations/blis/sgemm-drops-nan.json") + options);
  EXPECT_EQ(excluded.status, 3) << excluded.output;
  EXPECT_EQ(count_of("unsupported"), 1) << excluded.output;

  write("case.json", R"({"format": 1, "op": "gemm", "params": {"m": 2, "n": 2, "k": 1},
    "tensors": {"src": {"type": "f32", "layout": "ba", "values": [1, "nan"]},
                "weights": {"type": "f32", "values": [0, 0]}, "dst": {"type": "f32"}}})");
  const Finished checked = isadiff("replay case.json" + options);
  EXPECT_EQ(checked.status, 0) << checked.output;
}

TEST_F(Blas, OpenBlasFamiliesRunTheirOwnCode) {
  if (!can_run("openblas", "avx2")) GTEST_SKIP() << "OpenBLAS cannot run avx2 here";
  const Finished run =
      isadiff("run --target openblas --tier avx,avx2 --seed 1 --cases 50 --bit-exact --no-shrink");
  // Only the later tier fuses its multiplies and adds.
  EXPECT_GT(report().at("agreements")[0].at("classes").size(), 1U) << run.output;
}

}  // namespace
}  // namespace isadiff::test
