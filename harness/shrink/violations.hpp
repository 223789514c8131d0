// The smallest changes to a case that remove one condition of a trigger.
#pragma once

#include "cases/contract.hpp"
#include "generators/simplify.hpp"
#include "harness/shrink/trigger.hpp"

namespace isadiff {

// Another value for a choice, a real parameter, "types" or the functions of "post_ops".
struct Alternative {
  std::string value;
  Edit edit;
};
// Includes the current value. Empty for any other subject.
std::vector<Alternative> list_alternatives(const Case& c, std::string_view subject,
                                           const Contract& contract);

// Is it a condition on the entries of a size parameter, such as "n%8==5" or "dims.any>=2"?
bool is_size_need(const Need& need, const Op& op);

// For each need of `trigger`, a few variants of `c` that violate it and keep as much else as
// they can. There is none for "values.specific", which plain data removes.
std::vector<std::vector<Case>> make_violating_cases(const Case& c, const Trigger& trigger,
                                                    const Contract& contract);

}  // namespace isadiff
