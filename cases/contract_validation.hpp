#pragma once

#include "cases/contract.hpp"

namespace isadiff {

// Throws InputError for an option, layout word or limit that is misspelled, that affects no case
// of the contract's types and options, or that no value satisfies.
void validate_contract(const Contract& contract);

}  // namespace isadiff
