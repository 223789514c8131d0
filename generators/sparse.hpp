// Data for DataStyle::sparse: each reduction has a few significant terms, at full precision. Error
// bounds count only those terms, so they are as tight for a long reduction as for a short one.
// Each function replaces the realistic data that the operand already has.
#pragma once

#include <functional>
#include <span>

#include "generators/ops.hpp"

namespace isadiff {

// An index below `length`, often at an end or next to the start of a block.
int64_t draw_term_index(int64_t length, Draw& draw);

// A magnitude from 0.5 to 1 with a full significand, and a random sign.
double draw_full_precision_value(Draw& draw);

// Calls `transform` on each line of `tensor` along the dims from `first_dim` up to `end_dim`.
void transform_lines(Tensor& tensor, size_t first_dim, size_t end_dim,
                     const std::function<void(std::span<double>)>& transform);

// Leaves 1 to 4 non-zero values, of at most `magnitude`, in each such line.
void sparsify_lines(Tensor& tensor, size_t first_dim, size_t end_dim, double magnitude, Draw& draw);

// The same for one factor of a float contraction. The other factor and the addends get a
// magnitude of about 1, so that no term hides the error of another.
void sparsify_contraction(Case& c, std::string_view factor, size_t first_dim, size_t end_dim,
                          Draw& draw);

}  // namespace isadiff
