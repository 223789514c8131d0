// The eltwise functions, for the op of that name and for post-ops. docs/bounds.md has the reasons.
#pragma once

#include <span>

#include "reference/rounding.hpp"

namespace isadiff {

// Where the arguments of a function come from. A kernel that takes NaN as input has to pass it on;
// one that does not has promised nothing about a NaN that an earlier step made.
enum class Arguments : uint8_t { computed, input };

// Replaces each value, known to within its bound, by the function's value and its bound.
void apply_eltwise(const PostOp& function, const Accuracy& accuracy, const Rounding& rounding,
                   std::span<double> values, std::span<double> bounds,
                   Arguments arguments = Arguments::computed);

// What the kernel declares for its approximation of the function, or else what good ones achieve.
Accuracy::Allowance allowance_for(Function function, const Accuracy& accuracy);

}  // namespace isadiff
