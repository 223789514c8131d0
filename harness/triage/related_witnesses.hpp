#pragma once

#include "harness/triage/witness.hpp"

namespace isadiff {

// Do two witnesses, neither of which covers the other, show one bug? One wrong address can give
// wrong values, an over-read or a crash, and one helper can serve several implementations. Related
// witnesses are listed in one finding, but each needs its own known entry.
bool are_related(const Witness& a, const Witness& b);

}  // namespace isadiff
