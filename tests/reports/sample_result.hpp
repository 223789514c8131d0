#pragma once

#include "cases/result.hpp"

namespace isadiff {

Lane lane_of(const std::string& target, Tier tier);

// Six of 4x5 f32 elements are wrong, and two of them are sampled.
Comparison sample_comparison();

// A failed run in which every field of Result holds something.
Result sample_result();

}  // namespace isadiff
