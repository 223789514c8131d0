#pragma once

#include "harness/sweep/sweep.hpp"

namespace isadiff {

std::string console_report(const SweepResult& result, const SweepSettings& settings);

}  // namespace isadiff
