#pragma once

#include <string>

#include "cases/result.hpp"

namespace isadiff {

// A test suite for each lane and a test for each op, skipped if nothing was checked. It holds a
// failure or an error exactly when the run's exit status is not 0.
std::string report_junit(const Result& result);

}  // namespace isadiff
