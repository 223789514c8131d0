// Compares bits between runs, by their digests.
#pragma once

#include <span>

#include "cases/result.hpp"

namespace isadiff {

// Which lanes of `merged` agree: by what the reports saw for themselves, and for lanes that were
// never in one run, by the digests.
std::vector<Agreement> merged_agreements(std::span<const Result* const> reports,
                                         const Result& merged);

// For --bit-exact. Each two jobs are compared on every lane that they share, and the highest tier
// of one with that of the other, as that is what a library picks on each machine. Adds a finding
// for each op that differs, and leaves the result incomplete if a job could be compared with no
// other.
void compare_bits(Result& merged);

}  // namespace isadiff
