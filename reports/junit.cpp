#include "reports/junit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/text.hpp"
#include "reports/content/findings.hpp"
#include "reports/content/notes.hpp"
#include "reports/content/overview.hpp"
#include "reports/content/phrases.hpp"
#include "reports/plain_text.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

struct Test {
  std::string suite{};
  std::string name{};
  std::string outcome{};  // The element that says how it did not pass; empty if it did.
  std::string message{};
  std::string detail{};  // Lines.
  std::string output{};  // Lines.
};

std::string escaped_lines(const std::string& lines) {
  std::string escaped;
  for (const std::string& line : split(lines, "\n")) escaped += markup_text(line) + "\n";
  return escaped;
}

Test test_of(const Cell& cell, const Result& result) {
  Test test{.suite = lanes_text({&cell.lane, 1}), .name = cell.op};
  PlainText failures(false);
  PlainText output(false);
  for (const auto& [verdict, count] : cell.counts) {
    output.add(Line{{fmt::format("{} {}", count, name_of(verdict))}});
  }
  for (const Finding* finding : ranked_findings(result)) {
    if (!occurs_in(*finding, cell)) continue;
    const Article entry = finding_entry(*finding, result.cases, Detail::errors);
    (finding->fails() ? failures : output).add(entry);
    if (finding->fails() && test.outcome.empty()) {
      test.outcome = "failure";
      test.message = text_of(entry.heading);
    }
  }
  if (test.outcome.empty() && count_of(cell, is_checked) == 0) {
    std::vector<std::string> reasons;
    for (const auto& [reason, count] : cell.reasons) reasons.push_back(reason);
    test.outcome = "skipped";
    test.message = join(reasons, "; ");
  }
  test.detail = failures.text();
  test.output = output.text();
  return test;
}

// Carries what belongs to no cell, so that an empty or interrupted run does not look green.
Test whole_run_test(const Result& result, bool some_cell_failed) {
  PlainText output(false);
  output.add(Line{{run_title(result)}});
  for (const Section& section : note_sections(result, Length::brief)) output.add(section);
  const int status = exit_status(result);
  return {.suite = "isadiff",
          .name = result.command,
          .outcome = status == 3 ? "error" : (status == 1 && !some_cell_failed ? "failure" : ""),
          .message = text_of(outcome_of(result)),
          .output = output.text()};
}

std::string totals(const std::vector<Test>& tests) {
  const auto count = [&](const char* kind) {
    return std::ranges::count(tests, kind, &Test::outcome);
  };
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests.size(),
                     count("failure"), count("error"), count("skipped"));
}

std::string test_xml(const Test& test) {
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\">\n",
                                markup_text(test.suite), markup_text(test.name));
  if (!test.outcome.empty()) {
    xml += fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", test.outcome,
                       markup_text(test.message), escaped_lines(test.detail));
  }
  return xml + "      <system-out>" + escaped_lines(test.output) +
         "</system-out>\n    </testcase>\n";
}

}  // namespace

std::string report_junit(const Result& result) {
  std::vector<Test> tests;
  for (const Cell& cell : result.cells) tests.push_back(test_of(cell, result));
  tests.push_back(whole_run_test(result, std::ranges::contains(tests, "failure", &Test::outcome)));

  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  xml += fmt::format("<testsuites name=\"isadiff\" {} time=\"{:.3f}\">\n", totals(tests),
                     result.seconds);
  for (const auto& suite : grouped(tests, [](const Test& test) { return test.suite; })) {
    xml +=
        fmt::format("  <testsuite name=\"{}\" {}>\n", markup_text(suite[0].suite), totals(suite));
    for (const Test& test : suite) xml += test_xml(test);
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace isadiff
