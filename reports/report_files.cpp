#include "reports/report_files.hpp"

#include "cases/files.hpp"
#include "reports/html.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"

namespace isadiff {
namespace {

constexpr const char* json_file = "report.json";
constexpr const char* html_file = "report.html";
constexpr const char* markdown_file = "summary.md";
constexpr const char* junit_file = "junit.xml";

}  // namespace

void write_reports(const Result& result, const std::filesystem::path& folder) {
  // First, as the others can be made from it.
  replace_file(folder / json_file, report_json(result));
  replace_file(folder / html_file, report_html(result, folder));
  replace_file(folder / markdown_file, report_markdown(result));
  replace_file(folder / junit_file, report_junit(result));
}

void remove_reports(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const char* name : {json_file, html_file, markdown_file, junit_file})
    std::filesystem::remove(folder / name, ignored);
}

}  // namespace isadiff
