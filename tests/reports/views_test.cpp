#include <gmock/gmock.h>

#include <cmath>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "reports/console.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"
#include "reports/printable.hpp"
#include "sample_result.hpp"

namespace isadiff {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

std::string shown(const Result& result) { return console_report(result, false); }

std::string shown(const Comparison& comparison, Verdict verdict = Verdict::mismatch) {
  return console_comparison(comparison, verdict, false);
}

Result read_back(const std::string& json) { return parse_report(JsonField::parse(json)); }

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

TEST(Console, ShowsAFailingFindingInFullBeforeAnAllowedOneInBrief) {
  EXPECT_THAT(shown(sample_result()), HasSubstr(R"(
MISMATCH  mylib gemm f32  avx2  jit_gemm  12 of 1000 cases
  shrunk to m=4 n=5 k=1 in 41 steps; alpha and bias do not matter
  needs n%8==5
  6 of 20 differ (30%), max relative error 25% at [1,4]: expected 8, got 6
  max absolute error 2 at [1,4], max ULP error 2097152 at [1,4]
  smallest tolerance that would pass: --atol 2 or --rtol 0.251 or --ulp 2097152
  passes on: sse41
    [0,4]  expected -1.5  got -1.25
    [1,4]  expected 8     got 6
    output stopped after 2 of 6 mismatches (--report-limit)
    mismatch map, last dim across: x is a mismatch
    ....x
    ....x
    ...xx
    ...xx
  replay: isadiff replay out/cases/gemm-3fa1.json --target mylib --tier avx2

overflow (allowed)  mylib conv u8*s8->s32  avx2  jit_conv  90 of 1000 cases
  shrunk to ic=2 oc=1 in 41 steps
  cause: 237*98 + 242*99 = 47184 saturates to 32767
  avoid it with weights in -64..63
  passes on: sse41
  replay: isadiff replay out/cases/conv-3fa1.json --target mylib --tier avx2
)"));
}

TEST(Console, GivesReasonsForWhatWasNotCheckedAndNeverCountsItAsPassed) {
  EXPECT_THAT(shown(sample_result()),
              AllOf(HasSubstr("mylib sse41: takes no bf16  (gemm; 97 checks)"),
                    HasSubstr("mylib amx: this CPU lacks it; install bochs"),
                    HasSubstr("mylib gemm bf16: runs on avx2, but not on sse41 (97 cases)"),
                    HasSubstr("  sse41  tolerated 3/403  ok 500\n"
                              "  avx2   MISMATCH 12/500  overflow 90/500\nok:"),
                    HasSubstr("in 1903 checks of 1000 cases, 2.5 s; 1 tier not run")));
}

TEST(Console, ARunThatCheckedNothingDoesNotPass) {
  EXPECT_THAT(shown(Result()), AllOf(HasSubstr("INCOMPLETE"), HasSubstr("nothing was checked")));
}

TEST(Console, WarnsOfAToleratedOutlierOnlyOverTwentyPercent) {
  EXPECT_THAT(shown(sample_result()), HasSubstr("off by over 20%"));
  Comparison comparison = sample_comparison();
  EXPECT_THAT(shown(comparison, Verdict::tolerated), HasSubstr("off by over 20%"));
  comparison.max_rel_error = 0.2;
  EXPECT_THAT(shown(comparison, Verdict::tolerated), Not(HasSubstr("warning")));
}

TEST(Console, ExplainsTheRelativeErrorAtZeroAndOffersNoToleranceThatCannotPass) {
  Comparison comparison = sample_comparison();
  comparison.worst.expected = 0;
  comparison.max_rel_error = 1;
  comparison.passing_rtol = HUGE_VAL;
  EXPECT_THAT(shown(comparison), AllOf(HasSubstr("where 0 is expected"), Not(HasSubstr("--rtol"))));
  comparison.passing_atol = comparison.passing_ulp = HUGE_VAL;
  EXPECT_THAT(shown(comparison), HasSubstr("no tolerance would pass"));
}

TEST(Console, ThePrintedToleranceIsJustAboveTheError) {
  Comparison comparison = sample_comparison();
  for (double error = 1.1e-30; error < 1e30; error *= 1.37) {
    comparison.passing_atol = error;
    const std::string text = shown(comparison);
    const double printed = std::stod(text.substr(text.find("--atol ") + 7));
    EXPECT_GE(printed, error);
    EXPECT_LE(printed, error * 1.011);
  }
}

TEST(Console, OfManyReplayedCasesShowsThoseThatDivergeWithinAHundredColumns) {
  Result result = sample_result();
  result.replayed.clear();
  for (int layer = 0; layer < 200; ++layer) {
    for (const Tier tier : {Tier::sse41, Tier::avx, Tier::avx2}) {
      const bool wrong = layer == 77 && tier != Tier::avx2;
      result.replayed.push_back({"layer" + std::to_string(layer),
                                 join(std::vector<std::string>(30, "ic=512"), " "),
                                 lane_of("mylib", tier), wrong ? Verdict::overflow : Verdict::exact,
                                 "jit", wrong ? "expected 47455, got 33038" : ""});
    }
  }
  const std::string text = shown(result);
  EXPECT_THAT(text, AllOf(HasSubstr("layer77"), Not(HasSubstr("layer78")),
                          HasSubstr("overflow   mylib sse41 avx  jit  expected 47455, got 33038\n"
                                    "    exact      mylib avx2\n"),
                          HasSubstr("1 diverge, 199 pass")));
  for (const std::string& line : split(text, "\n")) EXPECT_LE(line.size(), 100U) << line;
}

TEST(Console, CountsTheManyCasesThatATargetDoesNotTake) {
  Result result = sample_result();
  result.replayed.clear();
  for (int number = 0; number < 50; ++number) {
    result.replayed.push_back({"saved" + std::to_string(number), "m=1", lane_of("mylib", Tier::avx),
                               Verdict::unsupported, "", "takes no s8"});
  }
  EXPECT_THAT(shown(result), AllOf(Not(HasSubstr("saved7")), HasSubstr("50 ran nowhere")));
}

TEST(Console, SaysWhatWasNotReachedAndWarnsOfPassesThatProveLittle) {
  Result result = sample_result();
  EXPECT_THAT(shown(result), AllOf(HasSubstr("not reached: kernel gemv and k>=256"),
                                   Not(HasSubstr("prove little")), Not(HasSubstr("fallback"))));
  result.cells[1].weak_passes = 400;
  result.cells[2].implementations = {{"gemm:ref", 500}};
  EXPECT_THAT(shown(result), AllOf(HasSubstr("conv on sse41: 400 of 500 passes prove little"),
                                   HasSubstr("gemm on avx2: only fallback code ran")));
}

// Every third case, with other bits for those in `odd`.
OutputDigest digest_of(int64_t first, int64_t end, const std::vector<int64_t>& odd = {}) {
  OutputDigest digest;
  for (int64_t number = first; number < end; number += 3) {
    digest.add(number, 7, std::count(odd.begin(), odd.end(), number));
  }
  return digest;
}

TEST(Digest, NamesEveryEarlyCaseAndAnyLoneLaterOneThatDiffers) {
  const OutputDigest plain = digest_of(0, 6000);
  for (int64_t late = 513; late < 6000; late += 3 * 61) {
    EXPECT_EQ(plain.compare(digest_of(0, 6000, {3, 6, late})).differing,
              (std::vector<CaseRange>{{3, 3}, {6, 6}, {late, late}}));
  }
  EXPECT_EQ(plain.compare(digest_of(0, 6000, {4098, 4101})).differing,
            (std::vector<CaseRange>{{4096, 5119}}));
}

TEST(Digest, SkipsBlocksOfOtherCasesRatherThanCallThemDifferent) {
  const DigestComparison comparison = digest_of(0, 6000).compare(digest_of(0, 5500));
  EXPECT_TRUE(comparison.differing.empty());
  EXPECT_EQ(comparison.compared, 1707);
  EXPECT_EQ(comparison.skipped, 293);
}

TEST(Digest, StaysSmallAndReadsBack) {
  const OutputDigest digest = digest_of(0, 1'000'000);
  EXPECT_LT(digest.text().size(), 8000U);
  EXPECT_EQ(OutputDigest::parse(digest.text()), digest);
  EXPECT_THROW(OutputDigest::parse("201:1:0:0:0"), InputError);
}

TEST(Printable, KeepsTextAndEscapesWhatWouldActOnATerminal) {
  EXPECT_EQ(printable("größe 数 \xf0\x9f\x98\x80"), "größe 数 \xf0\x9f\x98\x80");
  EXPECT_EQ(printable("a\x1b[2J\r\n\x7f"), R"(a\x1b[2J\x0d\x0a\x7f)");
  EXPECT_EQ(printable("\xc2\x9b \xc0\x9b \xff \xe2\x80"), R"(\xc2\x9b \xc0\x9b \xff \xe2\x80)");
}

TEST(Views, UsersTextStaysText) {
  Result result = sample_result();
  const std::string odd = "<b>|*\x1b[2J\n# ]]>&";
  result.findings[1].cause = result.findings[1].replay = result.cells[0].op = result.cpu = odd;
  EXPECT_THAT(console_header(result) + shown(result), Not(HasSubstr("\x1b")));
  EXPECT_THAT(report_junit(result), AllOf(Not(HasSubstr("<b>")), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(report_markdown(result),
              AllOf(HasSubstr(R"(| \<b\>\|\*\\x1b)"), Not(HasSubstr("\n# "))));
}

TEST(Junit, FailsTheCellsOfFailingFindingsAndSkipsThoseNotRun) {
  EXPECT_THAT(report_junit(sample_result()),
              HasSubstr(R"(name="isadiff" tests="6" failures="1" errors="0" skipped="1")"));
}

TEST(Junit, AnUnfinishedRunIsAnError) {
  Result result = sample_result();
  result.findings.clear();
  result.complete = false;
  result.changes.clear();
  EXPECT_THAT(report_junit(result), HasSubstr(R"(failures="0" errors="1" skipped="1")"));
}

TEST(Markdown, StaysUnderTheLimitOfAJobSummary) {
  Result result = sample_result();
  result.findings[1].cause = std::string(20'000, 'c');
  result.findings.resize(60, result.findings[1]);
  EXPECT_LT(report_markdown(result).size(), 1U << 20);
}

TEST(ReportJson, ReadsBackAsTheSameResult) {
  Result result = sample_result();
  result.findings[1].comparison->worst = {{0}, -0.0, std::nan("")};
  result.findings[1].comparison->max_rel_error = HUGE_VAL;
  const std::string json = report_json(result);
  EXPECT_THAT(json, AllOf(HasSubstr(R"("got": "nan")"), HasSubstr(R"("max_rel_error": "inf")")));
  EXPECT_EQ(report_json(read_back(json)), json);
  EXPECT_EQ(shown(read_back(json)), shown(result));
}

TEST(ReportJson, RefusalsNameTheField) {
  const std::string json = report_json(sample_result());
  EXPECT_THAT([&] { read_back(replaced(json, R"("hits": 12)", R"("hits": -1)")); },
              ThrowsMessage<InputError>(HasSubstr("findings[1].hits")));
  EXPECT_THAT([&] { read_back(replaced(json, R"("format": 1)", R"("format": 2)")); },
              ThrowsMessage<InputError>(HasSubstr("format 1 only")));
}

}  // namespace
}  // namespace isadiff
