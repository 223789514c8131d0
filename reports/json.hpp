// A result as JSON, and back. docs/formats.md describes the format.
#pragma once

#include <string>

#include "cases/json_field.hpp"
#include "cases/result.hpp"

namespace isadiff {

std::string report_json(const Result& result);

// What `compare --json` prints: the verdict, the tolerances in force, and the fields of a finding's
// "comparison".
std::string comparison_json(const Comparison& comparison, Verdict verdict,
                            const std::vector<ToleranceUsage>& tolerances = {});

Result parse_report(const JsonField& report);

}  // namespace isadiff
