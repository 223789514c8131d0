// Pieces of text from other programs' files.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cases/layout.hpp"

namespace isadiff {

// Unlike split, it keeps empty pieces, so that each field keeps its position.
std::vector<std::string_view> fields_of(std::string_view text, char separator);

// Is `word` one of the words of `list`, which has single spaces between them?
bool is_among(std::string_view word, std::string_view list);

int64_t parse_integer(std::string_view text, int64_t low, int64_t high);

// "2x3x4" or "2,3,4".
Dims parse_dims(std::string_view text);

}  // namespace isadiff
