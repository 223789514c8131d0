// Chooses the fills of a case's inputs.
#pragma once

#include "generators/ops.hpp"

namespace isadiff {

// A fill of this style for any one tensor. Floats are of about this size, unless they are extreme.
Fill draw_fill(DType dtype, DataStyle style, double size, Draw& draw);

// For an op whose dst is a contraction: src and weights, and scales and addends to match.
void fill_contraction(Case& c, DataStyle style, Draw& draw);

// Gives data to every input that has none yet. Scales are positive, and divisors are not zero.
void fill_rest(Case& c, DataStyle style, Draw& draw);

}  // namespace isadiff
