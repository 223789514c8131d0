// A trait is a word for one way in which a case goes beyond the plain op: "bias", "alpha",
// "weights.permuted". Contracts allow traits, shrinking removes them, and findings need them.
#pragma once

#include <string>
#include <vector>

#include "cases/case.hpp"

namespace isadiff {

// The traits that a contract lists under `options`.
std::vector<std::string> options_of(const Case& c);

// Among "permuted", "padded", "blocked" and "any".
std::vector<std::string> layout_traits_of(const Layout& layout);

// Options, and "OPERAND.TRAIT" for layouts, "OPERAND.varying" for side operands with several
// values, and "earlier".
std::vector<std::string> traits_of(const Case& c);

// All that a case of this op can have, whatever its types and parameters.
std::vector<std::string> operand_names(const Op& op);
std::vector<std::string> option_names(const Op& op);
std::vector<std::string> trait_names(const Op& op);

}  // namespace isadiff
