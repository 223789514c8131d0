// Bends a drawn case to a kernel's contract, so that few draws are wasted.
#pragma once

#include <cmath>
#include <optional>

#include "cases/contract.hpp"

namespace isadiff {

struct ConformSettings {
  double max_cost = HUGE_VAL;  // See reduce_problem_cost.
  bool clamps_sizes = false;   // Else a size outside the limits is folded into them.
  bool adjusts_rank = false;   // Else a rank outside the limits needs another draw.
};

// For a case without data or layouts. Gives nothing where only another draw would help.
std::optional<Case> conform_problem(Case c, const Contract& contract,
                                    const ConformSettings& settings = {});

void conform_data(Case& c, const Contract& contract);

// The value nearest to `wanted`, upwards first, that the contract's limits on `spec` allow.
std::optional<double> nearest_allowed(const Contract& contract, const ParamSpec& spec,
                                      double wanted);

}  // namespace isadiff
