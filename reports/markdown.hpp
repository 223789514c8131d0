#pragma once

#include <string>

#include "cases/result.hpp"

namespace isadiff {

// A CI job summary: the outcome and the matrix first, and under GitHub's limit of 1 MiB.
std::string report_markdown(const Result& result);

// One line that shows as it is, also inside a table.
std::string markdown_escaped(std::string_view text);

}  // namespace isadiff
