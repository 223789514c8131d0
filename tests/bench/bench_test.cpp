#include <gmock/gmock.h>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

using BenchCommand = ProgramTest;

TEST_F(BenchCommand, TimesAKernelThatIsRight) {
  const Finished run = isadiff("bench --tier scalar --shape 5x7x9 --weights ba --time 1ms");
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_THAT(run.output, ContainsRegex("builtin +scalar +gemm_int8 +exact .* GOPS +1.00x"));
}

TEST_F(BenchCommand, GivesNoTimeForAKernelThatIsWrong) {
  const Finished run = isadiff(
      "bench --target planted --kernel mismatch.gemm_last_column_unwritten --dtype f32 --shape "
      "5x15x19");
  EXPECT_EQ(run.status, 1) << run.output;
  EXPECT_THAT(run.output, ContainsRegex("mismatch +not timed"));
  EXPECT_THAT(run.output, Not(HasSubstr("GOPS")));
}

TEST_F(BenchCommand, RefusesATierThatWouldNotRunNatively) {
  const Finished run = isadiff("bench --tier scalar --launcher scalar=env");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.output, HasSubstr("scalar would run under env"));
}

TEST_F(BenchCommand, DoesNotPassWhenNothingWasTimed) {
  EXPECT_EQ(isadiff("bench --dtype f64 --shape 2x2x2").status, 3);
}

TEST_F(BenchCommand, DoesNotPassWhenANamedTypeWasNotTimed) {
  const Finished run = isadiff("bench --tier scalar --dtype f32,f64 --shape 5x7x9 --time 1ms");
  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.output, HasSubstr("the type f64 was asked for"));
}

TEST_F(BenchCommand, RefusesABadShape) {
  for (const std::string shape : {"4x4", "4x4xfour", "4x-4x4", "4x4x4.5", "99999x99999x99999"}) {
    const Finished run = isadiff("bench --shape " + shape);
    EXPECT_EQ(run.status, 2) << shape;
    EXPECT_THAT(run.output, HasSubstr(shape));
  }
}

}  // namespace
}  // namespace isadiff::test
