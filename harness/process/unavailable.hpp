// Why a worker does not start.
#pragma once

#include <stdexcept>

namespace isadiff {

// The lane cannot run here: the library lacks the tier, or nothing can emulate it.
struct LaneUnavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// It should have run, but its worker died or failed. A run that meets this cannot pass.
struct LaneBroken : LaneUnavailable {
  using LaneUnavailable::LaneUnavailable;
};

}  // namespace isadiff
