#pragma once

#include <vector>

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

enum class Detail {
  brief,   // The case, the worst element, the cause and the command.
  errors,  // And every error, with the tolerance that would pass.
  full,    // And the samples and the mismatch map.
};

// Those that fail the run first, and among them the worst verdicts.
std::vector<const Finding*> ranked_findings(const Result& result);

// The verdict, where it was found, and how often: among `cases`, unless that is 0.
Line finding_heading(const Finding& finding, int64_t cases);

Article finding_entry(const Finding& finding, int64_t cases, Detail detail);

// For views that are read from top to bottom: the more findings fail, the less each one says.
Section findings_section(const Result& result);

}  // namespace isadiff
