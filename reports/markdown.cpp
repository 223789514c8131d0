#include "reports/markdown.hpp"

#include <fmt/core.h>

#include "cases/text.hpp"
#include "reports/content/changes.hpp"
#include "reports/content/findings.hpp"
#include "reports/content/notes.hpp"
#include "reports/content/overview.hpp"
#include "reports/content/replays.hpp"
#include "reports/plain_text.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

constexpr size_t most_bytes = 900'000;

std::string table_markdown(const Table& table) {
  std::string text;
  for (const Line& row : table) {
    const bool is_title = row.size() < table[0].size();
    for (const Phrase& cell : row) {
      const char* const stress = is_title || cell.tone == Tone::fail ? "**" : "";
      text += fmt::format("| {0}{1}{0} ", stress, markdown_escaped(cell.text));
    }
    text += "|\n";
    if (&row == &table[0])
      text += "|" + join(std::vector<std::string>(row.size(), "---|"), "") + "\n";
  }
  return text;
}

// An indented block keeps columns in line, and no text can end it, as text could end a fence.
std::string section_markdown(const Section& section) {
  if (section.entries.empty()) return "";
  PlainText page(false);
  for (const Article& entry : section.entries) {
    if (!entry.command.empty()) page.add_gap();
    page.add(entry);
  }
  std::string text = "\n### " + markdown_escaped(section.title) + "\n\n";
  for (const char letter : page.text().substr(page.text().starts_with('\n') ? 1 : 0)) {
    if (text.back() == '\n' && letter != '\n') text += "    ";
    text += letter;
  }
  return text;
}

}  // namespace

std::string markdown_escaped(std::string_view text) {
  constexpr std::string_view markup = "\\`*_[]<>&|~#$@!:";
  std::string result;
  for (const char letter : printable(text)) {
    if (markup.contains(letter)) result += '\\';
    result += letter;
  }
  return result;
}

std::string report_markdown(const Result& result) {
  const Line outcome = outcome_of(result);
  std::string text =
      fmt::format("## isadiff: {}\n\n{}.\n\n{}\n", outcome[0].text,
                  markdown_escaped(outcome[1].text), markdown_escaped(run_title(result)));
  for (const Section& section : change_sections(result)) text += section_markdown(section);
  if (const Table matrix = matrix_of(result); !matrix.empty()) {
    text += fmt::format("\n### Tiers by ops\n\n{}\n{}\n", table_markdown(matrix),
                        markdown_escaped(matrix_legend));
  }
  text += section_markdown({"Findings", findings_section(result).entries});
  text += section_markdown(replays_section(result));
  for (const Section& section : note_sections(result, Length::brief)) {
    text += section_markdown(section);
  }
  if (text.size() <= most_bytes) return text;
  return text.substr(0, text.rfind('\n', most_bytes)) + "\n\nThe rest is in report.html.\n";
}

}  // namespace isadiff
