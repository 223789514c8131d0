// A result as text for a terminal. Each function returns whole lines.
#pragma once

#include <string>

#include "cases/result.hpp"

namespace isadiff {

// Standard output is a terminal, and NO_COLOR is not set.
bool stdout_takes_color();

// CPU and seed; printed before the run starts.
std::string console_header(const Result& result);

// Replayed cases, findings, warnings, what did not run, and last the tier-by-op matrix.
std::string console_report(const Result& result, bool color = stdout_takes_color());

// Only what differs from the baseline, which the result must have.
std::string console_changes(const Result& result, bool color = stdout_takes_color());

// Counts, errors, samples, the mismatch map and the tolerances that would have passed. Given a
// verdict, it begins with that, and warns of a large outlier that was tolerated.
std::string console_comparison(const Comparison& comparison,
                               std::optional<Verdict> verdict = std::nullopt,
                               bool color = stdout_takes_color());

// The tolerances in force, for a command that makes no Result; "" if there is none.
std::string format_tolerances(const std::vector<ToleranceUsage>& tolerances,
                              bool color = stdout_takes_color());

}  // namespace isadiff
