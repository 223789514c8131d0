// An output folder that is full, busy, stale, oddly named or without hard links.
#include <sys/resource.h>
#include <unistd.h>

#include "cases/files.hpp"
#include "stress.hpp"

// For this whole test program, the file system is one such as FAT.
extern "C" int link(const char* /*from*/, const char* /*to*/) noexcept {
  errno = EPERM;
  return -1;
}

namespace isadiff::test {
namespace {

class OutputFolder : public Stress {
 protected:
  Finished run_that_fills_up(const std::string& variables) const {
    Background run = start(variables + " SECOND=wait " + unruly_run + "--cases 50");
    EXPECT_TRUE(kernel_waits());
    const rlimit limit{100, 100};
    EXPECT_EQ(prlimit(run.id(), RLIMIT_FSIZE, &limit, nullptr), 0);
    let_kernel_go();
    return run.finish();
  }
};

TEST_F(OutputFolder, WhenFullFindingsStillReachTheConsole) {
  const Finished run = run_that_fills_up("FIRST=wrong");
  EXPECT_EQ(run.status, 1) << run.output;
  EXPECT_THAT(run.output, HasSubstr("got -1"));
  EXPECT_THAT(run.output, HasSubstr("report.json: cannot write"));
  EXPECT_EQ(shell("find . -name '*.tmp'").output, "");
}

TEST_F(OutputFolder, WhenFullTheRunDoesNotPass) {
  const Finished run = run_that_fills_up("");
  EXPECT_EQ(run.status, 3) << run.output;
  EXPECT_THAT(run.output, HasSubstr("the reports are not all saved"));
  EXPECT_FALSE(report().at("complete").boolean());
}

TEST_F(OutputFolder, KeepsNoOldReportWhenTheTargetFailsToLoad) {
  ASSERT_EQ(shell(unruly_run + "--cases 1").status, 0);
  write("unruly.so", "a broken build");
  EXPECT_EQ(shell(unruly_run).status, 2);
  EXPECT_EQ(shell("ls isadiff-out").output, "to-accept.json\n");
}

TEST_F(OutputFolder, SecondCampaignGetsAFolderOfItsOwn) {
  Background first = start("FIRST='wait wrong' " + unruly_run + "--cases 5");
  ASSERT_TRUE(kernel_waits());
  const Finished second = shell("FIRST=exit " + unruly_run + "--cases 5 --no-shrink");
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.output, HasSubstr("isadiff-out is in use; writing to isadiff-out/run-2"));
  let_kernel_go();
  EXPECT_EQ(first.finish().status, 1);
  EXPECT_THAT(verdicts_found(), testing::ElementsAre("mismatch"));
  EXPECT_THAT(verdicts_found("isadiff-out/run-2"), testing::ElementsAre("crash"));
}

TEST_F(OutputFolder, ReplayCommandSurvivesSpacesQuotesAndAccents) {
  std::filesystem::rename(folder / "unruly.so", folder / "mon ядро.so");
  const Finished run =
      shell("FIRST=wrong isadiff run --target 'plugin:mon ядро.so' --cases 5 --out \"l'été 結果\"");
  EXPECT_EQ(run.status, 1) << run.output;
  const std::string replay = report("l'été 結果").at("findings")[0].at("replay").text();
  EXPECT_THAT(run.output, HasSubstr(replay));
  EXPECT_EQ(shell("FIRST=wrong " + replay).status, 1);
  EXPECT_EQ(shell(replay).status, 0);
}

TEST_F(OutputFolder, WithoutHardLinksFilesAreCreatedAndNeverOverwritten) {
  EXPECT_EQ(create_file(folder / "a.json", "one"), folder / "a.json");
  EXPECT_EQ(create_file(folder / "a.json", "two"), folder / "a-2.json");
  EXPECT_EQ(create_file(folder / "a.json", "one"), folder / "a.json");
  EXPECT_EQ(read("a.json") + read("a-2.json"), "onetwo");
}

}  // namespace
}  // namespace isadiff::test
