// Keeps a problem within a cost after a contract's limits have enlarged it.
#pragma once

#include <optional>

#include "cases/contract.hpp"

namespace isadiff {

// In multiply-adds. With this weight, a limit on cost is a limit on memory too.
inline constexpr double cost_per_element = 64;

// Multiply-adds, plus `cost_per_element` for each element of the required operands and of the
// padded input. Reads only parameters and types. Infinite if the parameters are inconsistent.
double estimate_problem_cost(const Case& c);

// Reduces the size parameters, within the limits, until the cost is at most `max_cost`. If the
// limits force more, stops at 1.5 times their minimum, so that tails still vary. Does not refit
// operands.
void reduce_problem_cost(Case& c, const Contract& contract, double max_cost);

// A copy of `c`, with its options and layouts, reduced in the same way and refitted.
std::optional<Case> make_reduced_case(const Case& c, const Contract& contract, double max_cost);

// Elements of all operands, with gaps and block padding.
double count_stored_elements(const Case& c);

}  // namespace isadiff
