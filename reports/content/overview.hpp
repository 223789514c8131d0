// A result at a glance.
#pragma once

#include <string>

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

inline constexpr std::string_view matrix_legend =
    "ok: checks passed; otherwise the worst verdict and checks not passed/made; -: none made";

// Did this finding occur in this cell?
bool occurs_in(const Finding& finding, const Cell& cell);

// The command, the CPU, the seed and the shard.
std::string run_title(const Result& result);

// A row for each lane that ran, under a row with only its target's name; a column for each op.
Table matrix_of(const Result& result);

// Passed, failed or incomplete, with the totals.
Line outcome_of(const Result& result);

}  // namespace isadiff
