// Files that commit 03e9153 wrote or documented. Never regenerate or edit anything in format-1/.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "cases/case_file.hpp"
#include "cases/files.hpp"
#include "reports/json.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

const fs::path fixture_directory = ISADIFF_SOURCE_DIR "/tests/release/format-1";

class Release : public ProgramTest {
 protected:
  Release() {
    fs::copy(fixture_directory, folder, fs::copy_options::recursive);
    fs::copy(RELEASE_PLUGIN, folder / "release.so");
  }

  Finished run_plugin(const std::string& options) const {
    return isadiff("run --target plugin:./release.so --seed 1 --cases 400 --size small " + options);
  }

  std::vector<std::string> get_finding_field(const char* key, const std::string& output) const {
    std::vector<std::string> values;
    for (const JsonField& finding : report(output).at("findings").items())
      values.push_back(finding.at(key).text());
    return values;
  }
};

// `rewritten` may have more fields than `stored`, but must keep every stored value.
void expect_no_value_lost(const std::string& stored, const std::string& rewritten) {
  const nlohmann::json expected = nlohmann::json::parse(stored).flatten();
  const nlohmann::json actual = nlohmann::json::parse(rewritten).flatten();
  for (const auto& [pointer, value] : expected.items())
    EXPECT_EQ(actual.value(pointer, nlohmann::json("missing")), value) << pointer;
}

TEST_F(Release, CaseFilesKeepEveryField) {
  int file_count = 0;
  for (const fs::path& file : fs::directory_iterator(folder / "cases")) {
    SCOPED_TRACE(file.filename().string());
    expect_no_value_lost(read_file(file, max_json_bytes), case_to_json(load_case(file)));
    ++file_count;
  }
  EXPECT_EQ(file_count, 8);
}

TEST_F(Release, ACaseWithANpyFileKeepsItsValuesAndReplays) {
  const fs::path file = *std::ranges::find(fs::directory_iterator(folder / "external"), ".json",
                                           [](const fs::path& path) { return path.extension(); });
  const std::vector<double> values = numbers_of(load_case(file).tensor("src"));
  ASSERT_EQ(values.size(), 4100U);
  for (size_t index = 0; index < values.size(); ++index) ASSERT_EQ(values[index], 255 - index % 7);
  EXPECT_EQ(isadiff("replay external --tier scalar").status, 0);
  EXPECT_EQ(count_of("exact"), 1);
}

TEST_F(Release, TheReportKeepsEveryField) {
  expect_no_value_lost(read("report/report.json"), report_json(parse_report(report("report"))));
}

TEST_F(Release, TheReportMergesAndItsCasesReplay) {
  EXPECT_EQ(isadiff("merge report --out merged").status, 1);
  EXPECT_THAT(get_finding_field("verdict", "merged"), UnorderedElementsAre("memory", "mismatch"));
  for (const std::string& command : get_finding_field("replay", "merged"))
    EXPECT_EQ(shell(command).status, 1) << command;
}

TEST_F(Release, TheReportIsABaselineForANewRun) {
  ASSERT_EQ(run_plugin("--out new").status, 1);
  const Finished diff = isadiff("diff report new");
  EXPECT_EQ(diff.status, 0);
  EXPECT_THAT(diff.output, HasSubstr("no change"));
}

TEST_F(Release, ThePluginRunsAndGetsItsVerdicts) {
  const Finished correct = run_plugin("--kernel correct");
  EXPECT_EQ(correct.status, 0) << correct.output;
  EXPECT_THAT(correct.output, HasSubstr("release fixture 1"));
  EXPECT_GT(count_of("exact"), 100);
  EXPECT_EQ(run_plugin("--out all").status, 1);
  EXPECT_THAT(get_finding_field("symptom", "all"),
              UnorderedElementsAre("read past src", "wrong values"));
}

TEST_F(Release, TheKnownFileAcceptsItsFindings) {
  const Finished run = run_plugin("--known known.json --out accepted");
  EXPECT_EQ(run.status, 0) << run.output;
  EXPECT_THAT(get_finding_field("known", "accepted"), UnorderedElementsAre("accepted", "accepted"));
}

}  // namespace
}  // namespace isadiff::test
