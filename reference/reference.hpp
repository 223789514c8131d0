// What a case's outputs should be, and how far a correct kernel may stray from them.
#pragma once

#include "reference/model.hpp"

namespace isadiff {

// Every input of `c` has data.
Expected compute_reference(const Case& c, const Model& model = {}, SumsCache* cache = nullptr);

}  // namespace isadiff
