// oneDNN's names for tiers and implementations.
#pragma once

#include <string>

#include "cases/case.hpp"
#include "cases/tier.hpp"

namespace isadiff::exporting {

// The value of ONEDNN_MAX_CPU_ISA. Refuses a tier that has none.
std::string isa_name(Tier tier);

bool is_for_training(const Case& c);
std::string implementation_name(const Case& c);

}  // namespace isadiff::exporting
