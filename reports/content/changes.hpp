#pragma once

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

// The totals, then a section for each kind of change. None if the result has no baseline.
std::vector<Section> change_sections(const Result& result);

}  // namespace isadiff
