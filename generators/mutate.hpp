// Cases near a given one. Each is valid, inside the contract, and either small or no larger than
// that one.
#pragma once

#include <optional>

#include "cases/contract.hpp"
#include "generators/draw.hpp"

namespace isadiff {

// Differs in a parameter, an option, its layouts or its data.
std::optional<Case> mutant_of(const Case& parent, const Contract& contract, Draw& draw);

// With one entry of one parameter set, and data to suit.
std::optional<Case> with_size(const Case& parent, size_t param, size_t entry, int64_t size,
                              const Contract& contract, Draw& draw);

}  // namespace isadiff
