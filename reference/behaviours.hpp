// Known ways in which hardware and libraries get a result wrong by design. A behaviour explains a
// mismatch only if the reference, computed its way, accepts every output.
#pragma once

#include <string>
#include <vector>

#include "cases/result.hpp"
#include "reference/reference.hpp"

namespace isadiff {

struct Behaviour {
  Verdict verdict;
  Model model;
};

// Those that could touch this case, the likeliest first.
std::vector<Behaviour> behaviours_for(const Case& c, const Accuracy& accuracy);

struct Explanation {
  std::string cause;      // What happened to the worst output.
  std::string remedy;     // What avoids it.
  std::string symptom{};  // Tells apart behaviours that share a verdict.
};

Explanation explain(const Behaviour& behaviour, const Case& c, const Comparison& comparison);

}  // namespace isadiff
