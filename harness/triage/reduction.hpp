// Decides by experiment whether a failure is the bug of an existing witness.
#pragma once

#include "harness/shrink/shrinker.hpp"
#include "harness/triage/witness.hpp"

namespace isadiff {

// The bugs already seen with the signature of a failure.
struct ExistingBugs {
  std::vector<const Witness*> witnesses{};  // Each still fails on the kernel under test.
  std::vector<const Trigger*> lines{};      // Of known entries without a witness.

  std::vector<const Trigger*> get_triggers() const;
};

struct Reduction {
  const Witness* match;  // Null for a new bug.
  Shrinker shrinker;     // For a new bug, its best case is a minimal problem.
};

// A failure is the bug of a witness only if it
//   1. meets the trigger of the witness,
//   2. passes once any one condition of that trigger is removed, and
//   3. shrinks, inside the trigger, to a case that needs nothing more than the witness.
// Any other failure is shrunk outside the triggers that it does not meet, since it would otherwise
// turn into one of those bugs.
Reduction reduce_failure(const Case& failing, const Contract& contract, Probe& probe,
                         const ExistingBugs& existing);

}  // namespace isadiff
