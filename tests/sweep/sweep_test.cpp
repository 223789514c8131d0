#include <gmock/gmock.h>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Sweep : public ProgramTest {
 protected:
  std::string expect(int status, const std::string& arguments) const {
    const Finished finished = isadiff("sweep " + arguments);
    EXPECT_EQ(finished.status, status) << arguments << "\n" << finished.output;
    return finished.output;
  }
};

TEST_F(Sweep, FindsBothInputsOnWhichExpfDependsOnFma) {
  if (isadiff("sweep --target libm --function exp --range 0:0 --tier avx2").status != 0) {
    GTEST_SKIP() << "glibc does not use FMA on this host";
  }
  const std::string exp = "--target libm --function exp ";
  const std::string output = expect(0, exp + "--range 32:33");
  if (!output.contains("glibc 2.36")) GTEST_SKIP() << "the inputs are those of glibc 2.36";
  EXPECT_THAT(output, HasSubstr("differ on 1 input:\n  0x1.04845ep+5 (32.5646324):  scalar "
                                "0x1.f93e36p+46  avx2 0x1.f93e38p+46"));
  EXPECT_THAT(expect(1, exp + "--range=-64:-63 --bit-exact"),
              HasSubstr("differ on 1 input:\n  -0x1.f8cbb2p+5"));
  EXPECT_THAT(expect(0, exp + "--range 33:34 --bit-exact"), HasSubstr("the same bits"));
}

TEST_F(Sweep, CatchesALossOfAFewBitsUnlessItIsAllowed) {
  const std::string rough =
      "--target planted_ops --kernel mismatch.eltwise_exp_has_19_bits --function exp --range "
      "1:1.01";
  EXPECT_THAT(expect(1, rough), HasSubstr("outside the bound"));
  EXPECT_THAT(expect(1, rough + " --ulp 16"), HasSubstr("outside --ulp"));
  EXPECT_THAT(expect(0, rough + " --ulp 17"), HasSubstr("within, max error 16.5 ulp"));
}

TEST_F(Sweep, GivesTheSameReportForAnyNumberOfJobs) {
  const std::string arguments = "--target libm --function tanh --range 0.5:0.6 --jobs ";
  EXPECT_EQ(expect(0, arguments + "1"), expect(0, arguments + "3"));
}

TEST_F(Sweep, RangesIncludeTheirEndsAndBothZeros) {
  const std::string sqrt = "--target libm --function sqrt ";
  EXPECT_THAT(expect(0, sqrt + "--range=-0x1p-148:0x1p-149"), HasSubstr("on 5 values of f32"));
  EXPECT_THAT(expect(0, sqrt + "--range 0x1.fffffep127:inf"), HasSubstr("on 2 values of f32"));
}

TEST_F(Sweep, OverflowAndUnderflowAreRightAnswers) {
  for (const char* range : {"88.7:88.8", "-104:-103.9", "-inf:-3.4e38", "3.4e38:inf"}) {
    EXPECT_THAT(expect(0, std::string("--target libm --function exp --ulp 0.51 --range=") + range),
                HasSubstr("scalar: within"));
  }
}

TEST_F(Sweep, TakesEveryValueOfANarrowTypeAndNeverPassesWithoutChecking) {
  for (const std::string type : {"bf16", "f16"}) {
    const std::string output = expect(3, "--target libm --function exp --dtype " + type);
    EXPECT_THAT(output, HasSubstr("on 65536 values of " + type));
    EXPECT_THAT(output, HasSubstr("its contract takes no " + type));
  }
  expect(3, "--target libm --function exp --range 1:1 --tier scalar,sve");
}

TEST_F(Sweep, DoesNotPassWhenANamedTargetCannotRun) {
  EXPECT_THAT(expect(3, "--target libm,classic --function exp --range 1:1"),
              HasSubstr("the target classic was asked for, and was not checked"));
}

TEST_F(Sweep, MeasuresInUlpsOfTheSweptType) {
  const std::string output =
      expect(0, "--target unusual_ops --kernel eltwise_bf16 --function exp --dtype bf16");
  EXPECT_THAT(output, HasSubstr("max error 0.5 ulp"));
  // NaNs are outside that kernel's contract.
  EXPECT_THAT(output, HasSubstr("254 inputs not checked"));
  EXPECT_THAT(output, Not(HasSubstr("up to 1 ")));
}

TEST_F(Sweep, RefusesBadArguments) {
  EXPECT_THAT(expect(2, "--target libm"), HasSubstr("--function is required"));
  EXPECT_THAT(expect(2, "--function epx"), HasSubstr("exp"));
  EXPECT_THAT(expect(2, "--function exp --range 2:1"), HasSubstr("--range"));
  EXPECT_THAT(expect(2, "--function exp --range 0.1:0.1"), HasSubstr("holds no value"));
  EXPECT_THAT(expect(2, "--function exp --dtype s8"), HasSubstr("--dtype"));
  EXPECT_THAT(expect(2, "--function clip --alpha 2 --beta 1"), HasSubstr("alpha"));
}

}  // namespace
}  // namespace isadiff::test
