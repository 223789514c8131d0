// The GoogleTest layer, when its folder is busy or its lanes do not start.
#include <fcntl.h>
#include <gtest/gtest-spi.h>
#include <sys/file.h>

#include <isadiff/gtest.hpp>

#include "stress.hpp"

namespace isadiff::test {
namespace {

class StressedGoogleTest : public Stress {
 protected:
  // What a user's test would report, with these variables set for the plugin.
  testing::TestPartResult result_with(const std::string& variables) const {
    const gtest::Suite suite{.target = "plugin:" UNRULY_PLUGIN,
                             .options = {"--launcher", "scalar=env " + variables},
                             .search = {"--seed", "1", "--cases", "5"},
                             .out = folder};
    testing::TestPartResultArray results;
    {
      const testing::ScopedFakeTestPartResultReporter intercept(&results);
      gtest::check_kernel(suite, {"relu", "eltwise", "scalar", "native"});
      SUCCEED();
    }
    return results.GetTestPartResult(0);
  }
};

TEST_F(StressedGoogleTest, ReadsItsOwnReportWhenTheFolderIsBusy) {
  const std::string busy = "StressedGoogleTest/ReadsItsOwnReportWhenTheFolderIsBusy";
  write(busy + "/report.json", R"({"findings": [], "cells": [], "complete": true})");
  const int lock = open((folder / busy).c_str(), O_RDONLY | O_CLOEXEC);
  ASSERT_EQ(flock(lock, LOCK_EX), 0);
  const testing::TestPartResult result = result_with("FIRST=wrong");
  close(lock);
  EXPECT_TRUE(result.failed());
  EXPECT_THAT(result.message(), HasSubstr(R"("function": "relu")"));
}

TEST_F(StressedGoogleTest, SkipsLanesThatDeclineAndFailsThoseThatDie) {
  EXPECT_TRUE(result_with("FIRST_START=decline SECOND_START=decline").skipped());
  EXPECT_TRUE(result_with("FIRST_START=exit SECOND_START=exit").failed());
}

}  // namespace
}  // namespace isadiff::test
