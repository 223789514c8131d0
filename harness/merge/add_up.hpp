#pragma once

#include <span>

#include "cases/result.hpp"

namespace isadiff {

// Sets the cells, coverage, support gaps and replayed rows of `merged` to the sums of the reports'.
void add_up(std::span<const Result* const> reports, Result& merged);

}  // namespace isadiff
