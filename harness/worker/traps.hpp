// Signal handlers. A hit on a guard page is recorded and the kernel goes on; any other signal is
// recorded and ends the process.
#pragma once

#include <string_view>

#include "arena.hpp"

namespace isadiff::worker {

// `via` is the launcher, whose known false faults are passed over.
void set_traps(Arena& arena, std::string_view via);

// Where to record what happens in the call that follows; null between calls.
void record_traps_in(wire::Outcome* outcome);

}  // namespace isadiff::worker
