// Cache-block cases in whole runs. EachFault covers the faults that need them.
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class LargeSizes : public ProgramTest {
 protected:
  // The checked cases with m, n and k all past 512; -1 if the report lacks that class.
  double count_triples() const {
    const JsonField root = report();
    for (const JsonField& entry : root.at("coverage")[0].at("shape_classes").items()) {
      if (entry.at("name").text() == "m>512&n>512&k>512") return entry.at("count").number();
    }
    return -1;
  }
};

TEST_F(LargeSizes, TightBoundsAcceptOtherOrdersOfSummation) {
  const Finished run = isadiff(
      "run --target unusual_ops --kernel "
      "layernorm_welford,layernorm_welford_in_lanes,softmax_online,"
      "softmax_in_blocks --dtype f32 --seed 1 --cases 850");
  EXPECT_EQ(run.status, 0) << run.output;
}

TEST_F(LargeSizes, AShortRunReportsTheBlockClassesAsNotReached) {
  ASSERT_EQ(isadiff("run --target unusual --kernel gemm_in_f64 --seed 1 --cases 50").status, 0);
  EXPECT_EQ(count_triples(), 0);
}

TEST_F(LargeSizes, AnEmulatedRunIsScaledDownAndReportsIt) {
  const std::string command = "run --target unusual --kernel gemm_in_f64 --seed 1 --cases 610";
  EXPECT_THAT(isadiff(command).output, Not(HasSubstr("scaled down")));
  EXPECT_EQ(count_triples(), 1);
  const Finished run = isadiff(command + " --launcher scalar=env");
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_THAT(run.output, HasSubstr("scaled down"));
  EXPECT_EQ(count_triples(), 0);
}

}  // namespace
}  // namespace isadiff::test
