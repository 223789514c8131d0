#pragma once

#include "harness/compare/tolerance.hpp"
#include "reports/export/reproducer.hpp"

namespace isadiff {

// A tolerance replaces the derived bound in a program, as it does in a replay.
void set_bounds(const Tolerance& tolerance, DType dtype, RightOutput& output);

}  // namespace isadiff
