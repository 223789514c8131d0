// A plugin that prints, exits, forks, eats memory or stops working.
#include "stress.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;

class UnrulyPlugin : public Stress {
 protected:
  std::string expect(int status, const std::string& variables,
                     const std::string& command = unruly_run + "--cases 20 --no-shrink") const {
    const Finished finished = shell(variables + " " + command);
    EXPECT_EQ(finished.status, status) << variables << "\n" << finished.output;
    return finished.output;
  }
};

TEST_F(UnrulyPlugin, WhatItPrintsIsDroppedAndChangesNoVerdict) {
  EXPECT_THAT(expect(0, "FIRST_START=print FIRST=print"), Not(HasSubstr("####")));
  expect(1, "FIRST='print wrong'");
  EXPECT_THAT(verdicts_found(), ElementsAre("mismatch"));
}

TEST_F(UnrulyPlugin, ExitWithStatus0IsACrashThatHidesNoOtherFinding) {
  EXPECT_THAT(expect(1, "FIRST=exit SECOND=wrong"), HasSubstr("exited with status 0"));
  EXPECT_THAT(verdicts_found(), ElementsAre("crash", "mismatch"));
}

TEST_F(UnrulyPlugin, ProcessesThatItStartsEndWithTheRun) {
  expect(0, "FIRST=fork FIRST_START=fork SECOND=daemon SECOND_START=daemon");
  EXPECT_EQ(count_of("exact") + count_of("within"), 40);
}

TEST_F(UnrulyPlugin, RunningOutOfMemoryIsAFinding) {
  EXPECT_THAT(expect(1, "FIRST=eat"), HasSubstr("bad_alloc"));
  EXPECT_THAT(expect(1, "FIRST=sigkill"), HasSubstr("as when memory runs out"));
}

TEST_F(UnrulyPlugin, ChecksForWhichTheWorkerHasNoMemoryAreMissed) {
  EXPECT_THAT(expect(3, "FIRST=starve"), HasSubstr("missed checks on scalar/FIRST: allocate"));
}

TEST_F(UnrulyPlugin, LaneThatDiesForGoodLeavesTheRunIncomplete) {
  EXPECT_THAT(expect(3, "SECOND='later die_for_good'"),
              HasSubstr("missed checks on scalar/SECOND: the device is gone"));
  EXPECT_FALSE(report().at("complete").boolean());
}

TEST_F(UnrulyPlugin, LaneThatDiesForGoodLeavesASweepIncomplete) {
  EXPECT_THAT(expect(3, "SECOND='later die_for_good'", unruly_sweep),
              HasSubstr("missed checks on scalar/SECOND: the device is gone"));
}

TEST_F(UnrulyPlugin, LaneThatDiesForGoodLeavesABenchIncomplete) {
  expect(1, "FIRST=wrong");
  EXPECT_THAT(expect(3, "SECOND='later die_for_good'",
                     "isadiff bench --target plugin:unruly.so --case isadiff-out/cases/*.json"),
              HasSubstr("missed checks on scalar/SECOND: the device is gone"));
}

TEST_F(UnrulyPlugin, LaneMayDeclineToStartButNotFailTo) {
  for (const std::string& command : {unruly_run + "--cases 5", unruly_sweep}) {
    EXPECT_THAT(expect(0, "SECOND_START=decline", command), HasSubstr("not in this build"));
    EXPECT_THAT(expect(3, "SECOND_START=throw", command), HasSubstr("out of luck"));
    EXPECT_THAT(expect(3, "SECOND_START='fork exit'", command), HasSubstr("exited with status 0"));
  }
}

TEST_F(UnrulyPlugin, CrashLeavesNoCoreFile) {
  for (const std::string launcher : {"native", "qemu"}) {
    if (launcher == "qemu" && shell("command -v qemu-$(uname -m)").status != 0)
      GTEST_SKIP() << "qemu is missing";
    const std::string command = unruly_run + "--cases 1 --no-shrink --launcher scalar=" + launcher;
    EXPECT_THAT(expect(1, "FIRST=sigquit", command), HasSubstr("SIGQUIT"));
    EXPECT_EQ(shell("ls").output, "isadiff-out\nunruly.so\n");
  }
}

}  // namespace
}  // namespace isadiff::test
