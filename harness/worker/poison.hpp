// The values that checked calls put in scratch registers, on the free stack and in the undefined
// bits of arguments, so that a kernel which reads those gives wrong results on every run.
#pragma once

#include <cstdint>

#include "isadiff/plugin.h"

namespace isadiff::worker {

// Each is the same kind of value in every float type, and large in every integer type. A sum keeps
// a NaN, but a maximum or minimum may drop it.
enum class PoisonPattern : uint8_t { none, nan, large_positive, large_negative };

// Applies to the calls until the next selection. `none` is for timed calls.
void select_poison(PoisonPattern pattern);

// Prepares this thread for a call of `trampoline`, and returns it. It leaves poison in the argument
// registers, which a trampoline without a signature has to forward unchanged.
isadiff_function prepare_poisoned_call(isadiff_function trampoline);

}  // namespace isadiff::worker
