#pragma once

#include <string>
#include <vector>

#include "harness/check/roster.hpp"

namespace isadiff {

// "NAME=value", sorted, for each variable that workers inherit and that selects a library, its code
// path, its thread count or an emulator's behaviour. Omits those that every kernel overrides.
std::vector<std::string> get_inherited_variables(const Roster& roster);

}  // namespace isadiff
