#pragma once

#include "cases/import/problem.hpp"

namespace isadiff::dnnl {

// A valid case without data, but for the scales and zero points that the problem gives. Its note
// says what had to be assumed.
Case to_case(const Problem& problem);

}  // namespace isadiff::dnnl
