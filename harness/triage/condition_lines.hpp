// Known entries without a witness have only lines of conditions.
#pragma once

#include "harness/triage/witness.hpp"

namespace isadiff {

// Does `line` hold for `witness`, and list all that it needs?
bool lists_all_needs(const Trigger& line, const Witness& witness);

}  // namespace isadiff
