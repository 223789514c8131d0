// The tolerances and environment variables that were in force.
#pragma once

#include <string>
#include <vector>

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

Section make_tolerance_section(const std::vector<ToleranceUsage>& tolerances);
Section make_environment_section(const Result& result);

// The checks that passed only through a tolerance.
int64_t count_dependent_passes(const Result& result);

// For a merged result, one warning for each kind of setting in which its runs differ.
std::vector<std::string> get_settings_warnings(const Result& result);

}  // namespace isadiff
