#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

namespace isadiff {

// Reads lines that end in LF, CRLF or CR, in flat memory. Drops a UTF-8 byte order mark, and a
// terminal's colour codes.
class LineReader {
 public:
  static constexpr size_t max_line_bytes = 1 << 20;

  // Refusals begin with `name`.
  LineReader(std::istream& stream, std::string name);

  // The start of the text, before any line is taken.
  std::string_view head() const { return buffer_; }

  // It lasts until the next call. A line over the limit comes in pieces, each of them overlong.
  std::optional<std::string_view> next();
  bool is_overlong() const { return overlong_; }
  int64_t number() const { return number_; }
  const std::string& name() const { return name_; }

 private:
  enum class Escape : uint8_t { none, begun, inside };

  bool is_in_escape(char letter);
  void fill();

  std::istream& stream_;
  std::string name_;
  std::string buffer_;
  size_t begin_ = 0;
  int64_t number_ = 0;
  Escape escape_ = Escape::none;
  bool after_return_ = false;
  bool inside_line_ = false;
  bool overlong_ = false;
};

}  // namespace isadiff
