// merge, diff, the nightly script and completion, from the command line.
#include <gmock/gmock.h>

#include <csignal>

#include "cases/text.hpp"
#include "reports/json.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string small_run = "isadiff run --jobs 1 --size small --seed 3 --tier scalar ";
const std::string unwritten = "mismatch.gemm_last_column_unwritten";
const std::string planted = small_run + "--target planted --cases 300 --kernel " + unwritten +
                            ",memory.gemm_reads_past_bias ";
const std::string builtin = small_run + "--op gemm --cases 600 ";

testing::Matcher<Finished> exits(int status, const testing::Matcher<std::string>& output) {
  return AllOf(testing::Field(&Finished::status, status),
               testing::Field(&Finished::output, output));
}

class Reports : public ProgramTest {
 protected:
  // A step that sets a test up.
  void step(const std::string& command, int status) const {
    const Finished run = shell(command);
    EXPECT_EQ(run.status, status) << command << "\n" << run.output;
  }

  Result load(const std::string& out) const { return parse_report(report(out)); }

  // Makes `to` a copy of `from` with an edited report.
  void copy(const std::string& from, const std::string& to,
            const std::function<void(Result&)>& edit) const {
    step("cp -r " + from + " " + to, 0);
    Result result = load(from);
    edit(result);
    write(to + "/report.json", report_json(result));
  }

  // All that was counted and found, as JSON.
  std::string substance(const std::string& out) const {
    const Result whole = load(out);
    Result part;
    part.cases = whole.cases;
    part.cells = whole.cells;
    part.coverage = whole.coverage;
    part.agreements = whole.agreements;
    part.findings = whole.findings;
    for (Finding& finding : part.findings) {
      finding.replay.clear();
      finding.regions.clear();
    }
    std::ranges::sort(part.findings, {}, &Finding::case_file);
    return report_json(part);
  }
};

using Merge = Reports;
using Diff = Reports;
using Nightly = Reports;

TEST_F(Merge, FourShardsGiveTheCountsFindingsAndBitsOfOneRun) {
  step(planted + "--out one", 1);
  for (const std::string shard : {"1", "2", "3", "4"})
    step(planted + "--shard " + shard + "/4 --out s/" + shard, 1);
  EXPECT_EQ(isadiff("merge s --out all").status, 1);
  EXPECT_EQ(load("all").findings.size(), 2U);
  EXPECT_EQ(substance("all"), substance("one"));

  step("isadiff merge s/1 s/3 --out odd", 1);
  step("isadiff merge odd s/4 s/2 --out again", 1);
  EXPECT_EQ(substance("again"), substance("one"));

  step("isadiff merge one s --bit-exact --out bits", 1);
  EXPECT_EQ(load("bits").findings.size(), 2U);
  EXPECT_GT(load("bits").outputs_compared, 200);
}

TEST_F(Merge, ItsCasesReplayOnceTheShardsAreGone) {
  step(planted + "--out shard", 1);
  step("isadiff merge shard --out 'all of it'", 1);
  step("rm -r shard", 0);
  const Result merged = load("all of it");
  ASSERT_FALSE(merged.findings.empty());
  for (const Finding& finding : merged.findings) EXPECT_EQ(shell(finding.replay).status, 1);
}

TEST_F(Merge, AMissingShardIsNoPassAndADoubledOneCountsOnce) {
  step(builtin + "--shard 1/4 --out a && " + builtin + "--shard 3/4 --out b && cp -r a twin", 0);
  EXPECT_THAT(isadiff("merge a b twin --out m"),
              exits(3, AllOf(HasSubstr("missing shard 2 and 4 of 4"), HasSubstr("shard 1/4 of"),
                             HasSubstr("in 300 checks of 300 cases"))));
}

TEST_F(Merge, FindsRunsInsideAnOutputFolderAndBehindLinks) {
  step(builtin + "--out busy", 0);
  step(planted + "--out busy/run-2", 1);
  step("mkdir links && ln -s ../busy links/a && ln -s .. busy/run-2/up", 0);
  for (const std::string inputs : {"busy", "busy busy/run-2", "links"}) {
    EXPECT_EQ(isadiff("merge --out m " + inputs).status, 1) << inputs;
    EXPECT_EQ(load("m").runs.size(), 2U) << inputs;
  }
}

TEST_F(Merge, FailsInEveryViewWhenSupportWasLostSinceTheBaseline) {
  step(builtin + "--out old", 0);
  copy("old", "new", [](Result& result) { result.cells[0].checked_types.erase("f32"); });
  EXPECT_EQ(isadiff("merge old --baseline new --out m").status, 0);
  EXPECT_THAT(isadiff("merge new --baseline old --out m"),
              exits(1, AllOf(HasSubstr("FAILED"), HasSubstr("1 change for the worse"))));
  EXPECT_EQ(report("m").at("exit_status").integer(0, 3), 1);
  EXPECT_THAT(read("m/junit.xml"), HasSubstr("<failure"));
}

TEST_F(Merge, KnownEntriesThatShareAReasonStayApart) {
  step(planted + "--out run", 1);
  copy("run", "accepted", [](Result& result) {
    for (Finding& finding : result.findings) finding.known = "reported upstream";
    Finding of_conv = result.findings[0];
    of_conv.op = "conv";
    of_conv.case_file.clear();
    of_conv.witnesses.clear();
    result.findings.push_back(of_conv);
    result.warnings = {"a known finding did not occur: memory planted pool: reported upstream"};
  });
  EXPECT_THAT(isadiff("merge accepted --out m"), exits(0, HasSubstr("did not occur")));
  EXPECT_EQ(load("m").findings.size(), 3U);
}

TEST_F(Merge, BitExactNamesTheCaseThatDiffersBetweenMachines) {
  step(builtin + "--out here && " + builtin + "--out same && " + builtin + "--seed 4 --out other",
       0);
  const auto with_case_9000 = [](uint64_t bits) {
    return [bits](Result& result) { result.runs[0].digests[0].digest.add(9000, 1, bits); };
  };
  copy("here", "a", with_case_9000(1));
  copy("here", "b", with_case_9000(2));
  EXPECT_THAT(isadiff("merge here same --bit-exact --out m"), exits(0, HasSubstr("600 outputs")));
  EXPECT_THAT(isadiff("merge a b --bit-exact --out m"), exits(1, HasSubstr("other bits: 9000\n")));
  EXPECT_THAT(isadiff("merge here other --bit-exact --out m"),
              exits(3, HasSubstr("compared nothing")));
}

TEST_F(Merge, RefusesToOverwriteAnInputOrToReadOutsideIt) {
  step("mkdir empty && " + planted + "--out a", 1);
  copy("a", "b", [](Result& result) { result.findings[0].case_file = "../a/report.json"; });
  EXPECT_THAT(isadiff("merge a --out ./a/"), exits(2, HasSubstr("would overwrite")));
  EXPECT_THAT(isadiff("merge b --out m"), exits(2, HasSubstr("findings[0].case: must lie inside")));
  EXPECT_THAT(isadiff("merge a empty --out m"), exits(2, HasSubstr("empty: there is no report")));
}

TEST_F(Diff, CallsAFindingFixedOnlyIfItsCaseRanAgain) {
  step(planted + "--out buggy", 1);
  step(planted + "--seed 4 --out next-night", 1);
  const auto mend = [](Result& result) { result.findings.pop_back(); };
  copy("buggy", "mended", mend);
  copy("next-night", "lucky", mend);
  EXPECT_THAT(isadiff("diff buggy next-night"), exits(0, HasSubstr("no change")));
  EXPECT_THAT(isadiff("diff buggy mended"), exits(0, HasSubstr("fixed findings: 1")));
  EXPECT_THAT(isadiff("diff buggy lucky"), exits(0, HasSubstr("not shown to be fixed: 1")));
  EXPECT_THAT(isadiff("diff mended buggy"),
              exits(1, AllOf(HasSubstr("new findings: 1"), HasSubstr(unwritten))));
  step("isadiff merge buggy --baseline mended --out m", 1);
  EXPECT_THAT(read("m/summary.md"), HasSubstr("### New findings"));
}

TEST_F(Diff, FindingsOfOneKnownEntryAreOneBug) {
  step(planted + "--out run", 1);
  for (const int kept : {0, 1}) {
    copy("run", "night" + std::to_string(kept), [&](Result& result) {
      result.findings = {result.findings.at(kept)};
      result.findings[0].known = "reported upstream";
      result.findings[0].verdict = Verdict::memory;
    });
  }
  EXPECT_THAT(isadiff("diff night0 night1"), exits(0, HasSubstr("no change")));
}

TEST_F(Diff, ListsLostSupportAndChangedImplementationsAcrossLibraryPaths) {
  step(builtin + "--out old", 0);
  copy("old", "new", [](Result& result) {
    Cell& cell = result.cells[0];
    cell.lane.target = "builtin:/opt/next";
    cell.checked_types.erase("f32");
    cell.implementations["rewritten"] = 5;
  });
  EXPECT_THAT(isadiff("diff old new"),
              exits(1, AllOf(HasSubstr("no longer runs f32\n"), HasSubstr("now uses rewritten"))));
}

TEST_F(Reports, FollowTheSchemaAndAreWellFormed) {
  step(planted + "--out run", 1);
  step("isadiff replay run --target planted --kernel " + unwritten + " --out replay", 1);
  step("isadiff merge replay --baseline run --out m", 1);
  const std::string check = "/usr/bin/python3 " + source_file("tests/merge/check_schema.py");
  EXPECT_THAT(shell(check + " run/report.json m/report.json && xmllint --noout */junit.xml"),
              exits(0, ""));
}

TEST_F(Reports, AKilledRunKeepsTheFindingsThatItHad) {
  step(planted +
           "--cases 100000000 --time 5m --out out & "
           "while kill -0 $! && ! grep -qs '\"fails\": true' out/report.json; do sleep 0.05; done; "
           "kill -9 $!; wait $!",
       128 + SIGKILL);
  const Result result = load("out");
  EXPECT_FALSE(result.complete);
  ASSERT_FALSE(result.findings.empty());
  EXPECT_EQ(shell(result.findings[0].replay).status, 1);
}

TEST_F(Reports, SayWhichShapeClassesWereNotReached) {
  step(builtin + "--dtype f32 --out out", 0);
  const Coverage coverage = load("out").coverage.at(0);
  EXPECT_EQ(coverage.shape_classes.at("types=f32"), 600);
  EXPECT_EQ(coverage.shape_classes.at("types=u8s8s32"), 0);
  EXPECT_GT(coverage.shape_classes.at("k=1"), 0);
}

TEST_F(Nightly, ReplaysTheSavedCasesThenRunsAndFailsIfEitherDoes) {
  // Laid out as an installation.
  step(planted + "--out old", 1);
  step("mkdir -p bin share/isadiff/saved && ln -s \"$(command -v isadiff)\" bin && cp " +
           source_file("scripts/nightly") + " bin",
       0);
  EXPECT_THAT(shell("bin/nightly a --saved old --cases=50 --op gemm --tier scalar"),
              exits(0, HasSubstr("Replayed 2 cases")));
  EXPECT_EQ(isadiff("merge a --out m").status, 0);
  EXPECT_EQ(
      shell("bin/nightly b --saved old --cases 0 --target planted --kernel " + unwritten).status,
      1);
  EXPECT_THAT(shell("bin/nightly c --tier nope"), exits(2, HasSubstr("unknown tier")));
}

TEST_F(Reports, BashCompletesCommandsOptionsAndValues) {
  const auto offered = [&](const std::string& words) {
    return shell("bash -c " + shell_word(". " + source_file("scripts/completion/isadiff.bash") +
                                         "; COMP_WORDS=(isadiff " + words +
                                         "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _isadiff "
                                         "isadiff; echo ${COMPREPLY[*]}"))
        .output;
  };
  EXPECT_EQ(offered("mer"), "merge\n");
  EXPECT_EQ(offered("merge --b"), "--baseline --bit-exact\n");
  EXPECT_EQ(offered("run --tier = avx,sse"), "avx,sse41\n");
  EXPECT_THAT(offered("run --op ''"), AllOf(HasSubstr("gemm"), Not(HasSubstr("--"))));
  EXPECT_EQ(offered("replay ca"), "\n");
}

}  // namespace
}  // namespace isadiff::test
