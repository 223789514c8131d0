#include "reports/export/bug_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/text.hpp"
#include "reports/content/settings.hpp"
#include "reports/markdown.hpp"

namespace isadiff {
namespace {

constexpr int64_t most_values_shown = 64;
// Trackers cut a report off at 64 KiB.
constexpr size_t most_code_bytes = 24'000;

// No text can end the fence, as it is longer than any run of backticks inside.
std::string fenced(std::string_view language, std::string_view code) {
  std::string fence = "```";
  while (code.contains(fence)) fence += fence;
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence, language, code,
                     code.ends_with('\n') ? "" : "\n");
}

std::string folded(std::string_view title, std::string_view language, std::string_view code) {
  if (code.size() > most_code_bytes)
    return fmt::format("\n{}: too long to show; attach the file.\n", title);
  return fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", title,
                     fenced(language, code));
}

std::string summary_section(const Case& c, const Result& result) {
  const std::string problem =
      markdown_escaped(fmt::format("{} {}", c.op->name, readable_types(c.types())));
  std::string text;
  if (result.findings.empty()) {
    text = fmt::format(
        "# {}: {}\n\n", problem,
        exit_status(result) == 0 ? "no fault on this machine" : "not checked on this machine");
  } else {
    const Finding& first = result.findings.front();
    std::vector<std::string> lanes;
    for (const Lane& hit : first.lanes) lanes.push_back(hit.name());
    const Lane& lane = first.lanes.front();
    text = fmt::format("# {} {}: {} on {}\n\n",
                       markdown_escaped(lane.library.empty() ? lane.target : lane.library), problem,
                       name_of(first.verdict), markdown_escaped(join(lanes, ", ")));
  }
  text += "Problem: " + markdown_escaped(describe(c)) + "\n\n";
  if (!c.note.empty()) text += "Origin: " + markdown_escaped(c.note) + "\n\n";
  for (const Finding& finding : result.findings) {
    const std::string& cause = finding.cause.empty() ? finding.symptom : finding.cause;
    if (!cause.empty()) text += "Cause: " + markdown_escaped(cause) + "\n\n";
    if (!finding.advice.empty()) text += "Workaround: " + markdown_escaped(finding.advice) + "\n\n";
  }
  return text;
}

std::string environment_section(const Result& result) {
  std::set<std::string> libraries;
  for (const Cell& cell : result.cells) libraries.insert(cell.lane.library);
  libraries.erase("");
  std::string text = "## Environment\n\n- CPU: " + markdown_escaped(result.cpu) + "\n";
  for (const std::string& library : libraries)
    text += "- Library: " + markdown_escaped(library) + "\n";
  for (const Article& entry : make_environment_section(result).entries)
    text += "- Variable: " + markdown_escaped(text_of(entry.heading)) + "\n";
  for (const Article& entry : make_tolerance_section(result.tolerances).entries)
    text += "- Tolerance: " + markdown_escaped(text_of(entry.heading)) + "\n";
  for (const std::string& reason : result.unchecked_reasons)
    text += "- Not checked: " + markdown_escaped(reason) + "\n";
  return text + "- Checked with isadiff " ISADIFF_VERSION "\n\n";
}

std::string tiers_section(const Result& result) {
  std::string text =
      "## Results\n\n| Target | Tier | Ran on | Implementation | Verdict | Detail "
      "|\n|---|---|---|---|---|---|\n";
  const auto add = [&](const Lane& lane, std::string_view implementation, Verdict verdict,
                       std::string_view detail) {
    const std::string tier = lane.name();
    for (const std::string_view cell : std::initializer_list<std::string_view>{
             lane.target, tier, is_checked(verdict) ? std::string_view(lane.via) : "",
             implementation, name_of(verdict), detail}) {
      text += "| " + markdown_escaped(cell) + " ";
    }
    text += "|\n";
  };
  for (const ReplayRow& row : result.replayed) {
    if (row.verdict != Verdict::not_run) add(row.lane, row.implementation, row.verdict, row.detail);
  }
  for (const Cell& cell : result.cells) {
    if (cell.counts.contains(Verdict::not_run)) add(cell.lane, "", Verdict::not_run, "");
  }
  return text + "\n";
}

std::string values_line(const Tensor& tensor, std::string_view label, const Bytes& values) {
  std::vector<std::string> numbers;
  for (int64_t index = 0; index < std::min(tensor.count(), most_values_shown); ++index) {
    numbers.push_back(number_text(load(tensor.dtype, values.data(), index), tensor.dtype));
  }
  return fmt::format("{}{} ({} {}, {}): {}{}\n", label, tensor.name, name_of(tensor.dtype),
                     join(tensor.dims, "x"), tag_of(tensor.layout, tensor.dims.size()),
                     join(numbers, " "), tensor.count() > most_values_shown ? " ..." : "");
}

std::string values_section(const Reproduction& reproducer) {
  std::string lines;
  for (const Tensor& tensor : reproducer.c.tensors) {
    if (tensor.has_data()) lines += values_line(tensor, "", *values_of(tensor));
  }
  for (const RightOutput& output : reproducer.outputs) {
    lines += values_line(reproducer.c.tensor(output.name), "expected ", output.value);
  }
  return "## Values\n\nIn row-major order, whatever the layout.\n\n" + fenced("", lines) + "\n";
}

}  // namespace

std::string bug_report(const Reproduction& reproducer, const Result& result,
                       std::string_view program, std::string_view benchdnn) {
  std::string text = summary_section(reproducer.c, result) + environment_section(result) +
                     tiers_section(result) + values_section(reproducer) + "## To reproduce\n";
  if (!benchdnn.empty()) {
    text += "\nThe same problem in benchdnn, which may pass as it makes up its own data:\n\n" +
            fenced("sh", benchdnn);
  }
  if (!program.empty()) text += folded("A standalone program", "cpp", program);
  return text + folded("The case, for isadiff replay", "json", case_to_json(reproducer.c));
}

}  // namespace isadiff
