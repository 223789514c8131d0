// Renders a document as lines of at most 100 columns, safe for a terminal.
#pragma once

#include <string>

#include "reports/content/document.hpp"

namespace isadiff {

class PlainText {
 public:
  explicit PlainText(bool color) : color_(color) {}

  // Wraps between words. Two spaces part the phrases.
  void add(const Line& line, size_t indent = 0);
  void add(const Article& entry, size_t indent = 0);
  void add(const Section& section);
  // Columns that do not fit go on in a table below.
  void add(const Table& table);
  void add_gap();

  const std::string& text() const { return text_; }

 private:
  std::string painted(const std::string& text, Tone tone) const;
  void add_columns(const Table& table, const std::vector<size_t>& widths, size_t first, size_t end);

  bool color_;
  std::string text_;
};

}  // namespace isadiff
