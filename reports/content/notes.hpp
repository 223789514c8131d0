#pragma once

#include <vector>

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

enum class Length { brief, full };

// What is worth knowing besides the findings: tolerated outliers, lanes that agree, what was
// reached, support gaps, what was not checked, settings in force, and warnings. In brief, long
// lists are cut.
std::vector<Section> note_sections(const Result& result, Length length);

}  // namespace isadiff
