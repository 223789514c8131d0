// How much a pass is worth: what the cases reached, and which passes prove little.
#pragma once

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

// For each target and op, every shape class, kernel and implementation by name.
Section coverage_section(const Result& result);

// For each target, the totals and the first few that were not reached.
Section brief_coverage_section(const Result& result);

std::vector<std::string> weak_pass_warnings(const Result& result);

// True for oneDNN's names of code that uses no instruction of the tier: "ref:any", "gemm:ref",
// "simple:any".
bool is_fallback_implementation(const std::string& name);

}  // namespace isadiff
