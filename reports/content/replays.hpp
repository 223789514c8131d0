#pragma once

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

// What each lane gave for each replayed case. Of many cases, only those that do not pass are shown,
// and those that ran nowhere only if they are few.
Section replays_section(const Result& result);

}  // namespace isadiff
