// Infers the trigger of a failure by varying its shrunk case.
#pragma once

#include "harness/shrink/variant_tester.hpp"

namespace isadiff {

// Every condition holds for the shrunk case. Cases that violate it were run, with fresh data, and
// did not fail; so a condition that only repeats the contract is left out.
// `fresh_probe` runs each case in a new process.
Trigger infer_trigger(VariantTester& tester, Probe& fresh_probe);

}  // namespace isadiff
