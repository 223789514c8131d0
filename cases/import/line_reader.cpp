#include "cases/import/line_reader.hpp"

#include <array>
#include <utility>

#include "cases/input_error.hpp"

namespace isadiff {

LineReader::LineReader(std::istream& stream, std::string name)
    : stream_(stream), name_(std::move(name)) {
  fill();
  if (buffer_.starts_with("\xef\xbb\xbf")) buffer_.erase(0, 3);
  if (buffer_.starts_with("\xff\xfe") || buffer_.starts_with("\xfe\xff")) {
    refuse("{}: is in UTF-16; convert it with: iconv -f UTF-16 -t UTF-8", name_);
  }
}

// Such a sequence is ESC, '[', any digits and punctuation, and a letter.
bool LineReader::is_in_escape(char letter) {
  const Escape before = std::exchange(escape_, Escape::none);
  if (letter == '\x1b') {
    escape_ = Escape::begun;
  } else if (before == Escape::begun ? letter == '['
                                     : before == Escape::inside && letter >= ' ' && letter < '@') {
    escape_ = Escape::inside;
  }
  return escape_ != Escape::none || (before == Escape::inside && letter >= '@');
}

void LineReader::fill() {
  buffer_.erase(0, std::exchange(begin_, 0));
  const size_t kept = buffer_.size();
  std::array<char, 1 << 16> chunk;
  while (stream_ && buffer_.size() < kept + max_line_bytes) {
    const std::string_view text(chunk.data(), stream_.read(chunk.data(), chunk.size()).gcount());
    if (!after_return_ && escape_ == Escape::none && !text.contains('\r') &&
        !text.contains('\x1b')) {
      buffer_ += text;
      continue;
    }
    for (const char letter : text) {
      if (is_in_escape(letter)) continue;
      const bool ends_crlf = std::exchange(after_return_, letter == '\r') && letter == '\n';
      if (!ends_crlf) buffer_ += letter == '\r' ? '\n' : letter;
    }
  }
  if (stream_.bad()) refuse("{}: cannot read it", name_);
}

std::optional<std::string_view> LineReader::next() {
  size_t end = buffer_.find('\n', begin_);
  if (end == std::string::npos) {
    fill();
    end = buffer_.find('\n');
  }
  if (begin_ == buffer_.size()) return std::nullopt;
  const std::string_view line = std::string_view(buffer_).substr(begin_, end - begin_);
  begin_ = end == std::string::npos ? buffer_.size() : end + 1;
  const bool continues = std::exchange(inside_line_, end == std::string::npos);
  overlong_ = continues || line.size() >= max_line_bytes;
  number_ += !continues;
  return line;
}

}  // namespace isadiff
