// Calls that check what the calling convention says a function must preserve, and put it back.
// They poison what it leaves undefined; see poison.hpp.
#pragma once

#include "isadiff/plugin.h"
#include "wire.hpp"

namespace isadiff::worker {

// A stand-in for `function` that forwards its registers and 16 words of stack arguments. Any
// thread may get and call one, also from within another. It lasts until finish_checked_calls.
isadiff_function checked(isadiff_function function);

// Records what the functions damaged, unless `outcome` has such a record.
void finish_checked_calls(wire::Outcome& outcome);

}  // namespace isadiff::worker
