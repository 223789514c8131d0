// Parts of problems that several ops draw in the same way.
#pragma once

#include "generators/ops.hpp"

namespace isadiff {

// `count` sizes, in random order, whose product is about the budget at most.
Dims draw_sizes(size_t count, Budget budget, Draw& draw);

// Sets the lists of with_window_params, for about `budget.work` windows times taps at most.
// Returns that product.
int64_t draw_windows(Case& c, Budget budget, Draw& draw);

// Adds each optional operand that `c` may have with this chance, in any type and broadcast it
// allows.
void draw_optional_operands(Case& c, int percent, Draw& draw);

// Adds one operand so.
void draw_operand(Case& c, const OperandSpec& spec, Draw& draw);

// An eltwise function with parameters that suit it.
PostOp draw_eltwise(Draw& draw);

void draw_post_ops(Case& c, Draw& draw);

}  // namespace isadiff
