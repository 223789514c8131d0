#pragma once

#include "harness/merge/merge.hpp"

namespace isadiff {

// What differs from `before` to `after`, as after a library's upgrade. A finding counts as fixed
// only if `after` ran the very case that first showed it, on a tier that it was on.
std::vector<Change> changes_between(const Merged& before, const Merged& after);

}  // namespace isadiff
