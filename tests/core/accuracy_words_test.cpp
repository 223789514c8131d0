#include <gmock/gmock.h>

#include "cases/accuracy.hpp"
#include "cases/input_error.hpp"

namespace isadiff::test {
namespace {

TEST(AccuracyWords, RejectsAnUnknownFunctionAndSuggestsTheNearest) {
  EXPECT_THAT([] { Accuracy("exq:4"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("'exp'")));
}

TEST(AccuracyWords, RejectsWordsThatCannotBeApplied) {
  for (const char* text : {"add:1", "gelu*:4", "exp", "exp:inf", "exp:2:inf", "exp:2 exp:4", ":"}) {
    EXPECT_THROW(Accuracy{text}, InputError) << text;
  }
}

TEST(AccuracyWords, IgnoresLetterCase) {
  EXPECT_EQ(Accuracy("EXP:4 *:8").of("exp", {}).ulps, 4);
  EXPECT_EQ(Accuracy("EXP:4 *:8").of("log", {}).ulps, 8);
}

}  // namespace
}  // namespace isadiff::test
