#include "reports/printable.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace isadiff {
namespace {

bool is_harmless(char32_t code) {
  const auto in = [&](char32_t first, char32_t last) { return code >= first && code <= last; };
  const bool control = in(0, 0x1f) || in(0x7f, 0x9f);
  const bool reorders_text = in(0x2028, 0x202e) || in(0x2066, 0x2069);
  const bool no_character = in(0xd800, 0xdfff) || in(0xfffe, 0xffff) || code > 0x10ffff;
  return !control && !reorders_text && !no_character;
}

// The bytes of the character that `text` begins with, or 0 if it must not be shown.
size_t harmless_length(std::string_view text) {
  const unsigned char lead = text[0];
  const size_t length = std::countl_one(lead);
  if (length == 0) return is_harmless(lead) ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7f >> length);
  for (const unsigned char byte : text.substr(1, length - 1)) {
    if (byte >> 6 != 2) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr std::array<char32_t, 5> smallest_of_length{0, 0, 0x80, 0x800, 0x10000};
  return code >= smallest_of_length[length] && is_harmless(code) ? length : 0;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t length = harmless_length(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown;
}

std::string markup_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool special = std::string_view("<>&\"'").contains(letter);
    escaped += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace isadiff
