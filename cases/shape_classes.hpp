// A shape class is a word for one kind of problem that kernels tend to treat in a way of its own:
// "k=1", "n=16i+tail", "types=u8s8s32", "function=exp", or any trait, such as "src.padded".
#pragma once

#include <string>
#include <vector>

#include "cases/contract.hpp"

namespace isadiff {

// Each class that the case is in, once.
std::vector<std::string> shape_classes_of(const Case& c);

// The classes that a thorough run should reach on a kernel with this contract. Its cases may be
// in others too.
std::vector<std::string> shape_classes_within(const Contract& contract);

}  // namespace isadiff
