// Puts what a worker saw into words.
#pragma once

#include "harness/launch/worker.hpp"
#include "harness/worker/wire.hpp"

namespace isadiff {

// Of several faults in one call, a write comes first, since it may have caused the rest. A read
// comes last: it is often harmless, and must not hide a crash.
std::optional<Fault> fault_of(const wire::Outcome& outcome, double timeout);

}  // namespace isadiff
