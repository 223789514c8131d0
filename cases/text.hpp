// Names and lists, as users type them and as we print them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isadiff {

// Splits at any of `separators` and drops empty pieces.
std::vector<std::string> split(std::string_view text, std::string_view separators = " \t\r\n");
std::string join(std::span<const std::string> words, std::string_view separator);
std::string join(std::span<const int64_t> numbers, std::string_view separator);
std::string lowercase(std::string_view text);

// `*` in the pattern stands for any text.
bool matches_pattern(const std::string& pattern, const std::string& text);

// Empty unless all of `text` is one number.
std::optional<double> parse_number(std::string_view text);

// The index of `name`, in any letter case. Refuses an unknown one, offering the nearest.
size_t index_of_name(std::string_view kind, std::string_view name,
                     std::span<const std::string_view> names);

// One word for a POSIX shell, quoted only if it has to be.
std::string shell_word(std::string_view text);

}  // namespace isadiff
