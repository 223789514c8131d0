// Reruns a failure before it is reduced, and finds the form in which it is best reported.
#pragma once

#include "harness/triage/failure.hpp"

namespace isadiff {

// Returns a failure whose case fails in a fresh process, with the earlier calls that it needs. If
// no rerun fails, its verdict is `unstable`.
Failure confirm_failure(Failure failure, Checker& checker);

// Poison from beside an operand shows as NaN. Against a guard page, the same read is a `memory`
// failure that names the operand.
std::optional<Failure> find_out_of_bounds_read(const Failure& failure, Checker& checker);

}  // namespace isadiff
