// Cases and numbers as short text for people.
#pragma once

#include <string>

#include "cases/case.hpp"

namespace isadiff {

// Short text that reads back as the same value of the type.
std::string number_text(double value, DType dtype);

// "ic=2 oc=1 input=1 kernel=1 src=acb bias": sizes, and whatever else is not at its simplest.
std::string describe(const Case& c);

// "u8*s8->s32" for "u8s8s32".
std::string readable_types(std::string_view types);

}  // namespace isadiff
