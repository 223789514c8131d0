#pragma once

#include "harness/shrink/variant_tester.hpp"

namespace isadiff {

// Conditions on the size parameters, such as "n%8==5" and "k>=385". Each is first fitted to sizes
// near the shrunk case, then tested on fresh cases that violate it.
std::vector<std::string> find_size_needs(VariantTester& tester);

}  // namespace isadiff
