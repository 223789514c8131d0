#pragma once

#include <string>
#include <vector>

#include "cases/result.hpp"

namespace isadiff {

// A mismatch map as a grid of squares.
std::string map_svg(const std::vector<std::string>& map);

// A table of bars for each target and op, with a row for each lane. Empty if nothing was compared.
std::string histograms_html(const std::vector<Cell>& cells);

}  // namespace isadiff
