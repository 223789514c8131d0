#include "reports/plain_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cases/text.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

constexpr size_t page_width = 100;
constexpr size_t step = 2;
constexpr size_t hanging_indent = 4;

size_t width_of(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return byte >> 6 != 2; });
}

}  // namespace

std::string PlainText::painted(const std::string& text, Tone tone) const {
  constexpr std::array<int, 5> color_of_tone{0, 32, 33, 31, 2};
  if (!color_ || tone == Tone::plain) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", color_of_tone[static_cast<size_t>(tone)], text);
}

void PlainText::add(const Line& line, size_t indent) {
  size_t column = 0;
  size_t gap = indent;
  for (const Phrase& phrase : line) {
    const std::string text = printable(phrase.text);
    if (text.find_first_not_of(' ') == std::string::npos) continue;
    // A short phrase moves to the next line whole.
    const bool whole = width_of(text) <= page_width / 4;
    for (const std::string& word : whole ? std::vector{text} : split(text, " ")) {
      if (column > 0 && column + gap + width_of(word) > page_width) {
        text_ += '\n';
        column = 0;
        gap = indent + hanging_indent;
      }
      text_ += std::string(gap, ' ') + painted(word, phrase.tone);
      column += gap + width_of(word);
      gap = 1;
    }
    gap = text.ends_with(':') ? 1 : step;
  }
  if (column > 0) text_ += '\n';
}

void PlainText::add(const Article& entry, size_t indent) {
  add(entry.heading, indent);
  if (!entry.heading.empty()) indent += step;
  for (const Line& line : entry.lines) add(line, indent);
  for (const auto* rows : {&entry.figure, &entry.map}) {
    for (const std::string& row : *rows) {
      text_ += std::string(indent + step, ' ') + printable(row) + '\n';
    }
  }
  if (entry.command.empty()) return;
  text_ += std::string(indent, ' ') + "replay: " + printable(entry.command) + '\n';
}

void PlainText::add(const Section& section) {
  if (section.entries.empty()) return;
  const bool titled = !section.title.empty();
  add_gap();
  add(Line{{section.title}});
  for (const Article& entry : section.entries) {
    if (!titled || (!entry.command.empty() && &entry != section.entries.data())) add_gap();
    add(entry, titled ? step : 0);
  }
}

void PlainText::add(const Table& table) {
  if (table.empty()) return;
  std::vector<size_t> widths(table[0].size());
  for (const Line& row : table) {
    if (row.size() != widths.size()) continue;
    for (size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], step + width_of(printable(row[column].text)));
    }
  }
  for (size_t first = 1, end = 1; first < widths.size(); first = end) {
    size_t used = widths[0] + widths[end++];
    while (end < widths.size() && used + widths[end] <= page_width) used += widths[end++];
    add_gap();
    add_columns(table, widths, first, end);
  }
}

void PlainText::add_columns(const Table& table, const std::vector<size_t>& widths, size_t first,
                            size_t end) {
  for (const Line& row : table) {
    if (row.size() != widths.size()) {
      add(row);
      continue;
    }
    size_t gap = step;
    for (size_t column = 0; column < end; column = column == 0 ? first : column + 1) {
      const std::string text = printable(row[column].text);
      text_ += std::string(gap, ' ') + painted(text, row[column].tone);
      gap = widths[column] - width_of(text);
    }
    text_ += '\n';
  }
}

void PlainText::add_gap() {
  if (text_ != "\n" && !text_.ends_with("\n\n")) text_ += '\n';
}

}  // namespace isadiff
