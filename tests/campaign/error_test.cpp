// A campaign that an error stops half way.
#include <gmock/gmock.h>

#include "cases/case_file.hpp"
#include "cases/input_error.hpp"
#include "harness/campaign/campaign.hpp"

namespace isadiff::test {
namespace {

Result run_until_error(const Selection& selection) {
  const Case c = load_case(ISADIFF_SOURCE_DIR "/cases/saved/onednn-1354-int8-overflow.json");
  const auto entry = [&](int64_t number) {
    if (number == 40) refuse("no more cases");
    return Entry{c, "saved", number};
  };
  Roster roster(selection);
  return run_campaign({}, roster, {.entry = entry}, {.triage = {.shrinking = Shrinking::none}});
}

TEST(CampaignError, IsThrownWhenNothingWasFound) {
  EXPECT_THROW(run_until_error({.tiers = {"scalar"}}), InputError);
}

TEST(CampaignError, IsAWarningBesideTheFindings) {
  if (Launchers({}).route(Tier::sse41).via != "native") GTEST_SKIP() << "sse41 cannot run here";
  const Result result = run_until_error({.targets = {"classic"}, .tiers = {"sse41"}});
  EXPECT_EQ(exit_status(result), 1);
  EXPECT_FALSE(result.complete);
  EXPECT_THAT(result.warnings, testing::ElementsAre("an error stopped the run: no more cases"));
}

}  // namespace
}  // namespace isadiff::test
