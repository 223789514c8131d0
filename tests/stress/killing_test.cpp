// Workers and the main process are killed or interrupted.
#include <unistd.h>

#include <csignal>
#include <random>

#include "stress.hpp"

namespace isadiff::test {
namespace {

class Killing : public Stress {
 protected:
  std::vector<pid_t> workers_of(const Background& run) const {
    std::vector<pid_t> ids = processes();
    std::erase(ids, run.id());
    return ids;
  }

  void kill_workers_at_random(const Background& run) {
    ASSERT_TRUE(kernel_waits());
    let_kernel_go();
    for (int round = 0; round < 20; ++round) {
      const std::vector<pid_t> workers = workers_of(run);
      if (!workers.empty()) kill(workers[random() % workers.size()], SIGKILL);
      usleep(random() % 10'000);
    }
  }

  // The seed varies, as timing would anyway.
  std::mt19937 random{std::random_device()()};
};

TEST_F(Killing, WorkersThatAreKilledOnceAreReplacedAndMissNoCheck) {
  Background run = start("FIRST=fork FIRST_START=fork SECOND=wait " + unruly_run + "--cases 50");
  ASSERT_TRUE(kernel_waits());
  for (const pid_t worker : workers_of(run)) kill(worker, SIGKILL);
  let_kernel_go();
  const Finished finished = run.finish();
  EXPECT_EQ(finished.status, 0) << finished.output;
  EXPECT_EQ(count_of("exact") + count_of("within"), 100);
}

TEST_F(Killing, WorkersKilledAtRandomGiveAFullPassOrTheReason) {
  Background run = start("FIRST=fork SECOND=wait " + unruly_run + "--cases 2000");
  kill_workers_at_random(run);
  const Finished finished = run.finish();
  if (finished.status == 0) {
    EXPECT_EQ(count_of("exact") + count_of("within"), 4000);
  } else {
    EXPECT_THAT(finished.status, testing::AnyOf(1, 3));
    EXPECT_THAT(finished.output, testing::ContainsRegex("SIGKILL|worker lost"));
  }
}

TEST_F(Killing, WorkersKilledAtRandomHideNoFinding) {
  Background run = start("FIRST=wrong SECOND=wait " + unruly_run + "--cases 500");
  kill_workers_at_random(run);
  const Finished finished = run.finish();
  EXPECT_EQ(finished.status, 1) << finished.output;
  EXPECT_THAT(finished.output, HasSubstr("got -1"));
}

TEST_F(Killing, MainProcessKilledAtRandomLeavesNoPassingReport) {
  for (const int most_microseconds : {1, 5000, 20'000, 100'000}) {
    ASSERT_EQ(shell(unruly_run + "--cases 1").status, 0);
    Background run = start("FIRST=fork SECOND=daemon " + unruly_run + "--time 1h");
    ASSERT_TRUE(eventually([&] { return !workers_of(run).empty(); }));
    usleep(random() % most_microseconds);
    run.stop(SIGKILL);
    EXPECT_TRUE(!has_file("isadiff-out/report.json") || report().at("exit_status").number() == 3);
    ASSERT_TRUE(eventually([&] { return processes().empty(); }));
  }
}

TEST_F(Killing, MainProcessKilledWhileLanesStartLeavesAnIncompleteReport) {
  ASSERT_EQ(shell(unruly_run + "--cases 1").status, 0);
  Background run = start("FIRST_START='fork wait' " + unruly_run);
  ASSERT_TRUE(kernel_waits());
  run.stop(SIGKILL);
  EXPECT_FALSE(report().at("complete").boolean());
}

TEST_F(Killing, MainProcessKilledAfterAFindingLeavesItReplayable) {
  Background run = start("FIRST=wrong " + unruly_run + "--time 1h");
  ASSERT_TRUE(
      eventually([&] { return has_file("isadiff-out/report.json") && !verdicts_found().empty(); }));
  run.stop(SIGKILL);
  EXPECT_EQ(shell("FIRST=wrong " + report().at("findings")[0].at("replay").text()).status, 1);
}

TEST_F(Killing, CtrlCWithoutFailuresIsIncomplete) {
  Background run = start("SECOND='later wait' " + unruly_run);
  ASSERT_TRUE(kernel_waits());
  const Finished finished = run.stop(SIGINT);
  EXPECT_EQ(finished.status, 3) << finished.output;
  EXPECT_THAT(finished.output, HasSubstr("the run did not finish"));
  EXPECT_FALSE(report().at("complete").boolean());
}

TEST_F(Killing, CtrlCReportsTheFailuresAlreadySeenUnshrunk) {
  Background run = start("FIRST='later wrong' SECOND='later wait' " + unruly_run);
  ASSERT_TRUE(kernel_waits());
  const Finished finished = run.stop(SIGINT);
  ASSERT_EQ(finished.status, 1) << finished.output;
  const JsonField finding = report().at("findings")[0];
  EXPECT_EQ(finding.at("verdict").text(), "mismatch");
  EXPECT_EQ(finding.at("shrink_steps").number(), 0);
  EXPECT_TRUE(has_file("isadiff-out/" + finding.at("case").text()));
}

TEST_F(Killing, CtrlCEndsASweepWithWhatItHasSeen) {
  for (const auto& [first, status] : {std::pair{"wrong", 1}, {"", 3}}) {
    std::filesystem::remove(folder / "waiting");
    Background sweep =
        start(std::string("SECOND='later wait' FIRST=") + first + " " + unruly_sweep);
    ASSERT_TRUE(kernel_waits());
    const Finished finished = sweep.stop(SIGINT);
    EXPECT_EQ(finished.status, status) << finished.output;
    EXPECT_THAT(finished.output, HasSubstr("INCOMPLETE  interrupted"));
  }
}

}  // namespace
}  // namespace isadiff::test
