// Parts of cache-block problems that several ops draw in the same way.
#pragma once

#include "generators/ops.hpp"

namespace isadiff {

// Sets the lists of with_window_params from the dims "pixels", "height", "width" and "taps". If
// "taps" is not requested, the window is `default_kernel` along each dim where the limits allow.
void set_block_windows(Case& c, const BlockRequest& request, int64_t default_kernel, Draw& draw);

// Sets `dims` from the dims "outer", "middle" and "last", or "outer", "axis" and "inner", with
// sizes of 1 up to a rank that the contract allows. Returns the index of "axis".
int64_t set_block_dims(Case& c, const BlockRequest& request, Draw& draw);

}  // namespace isadiff
