#pragma once

#include <memory>
#include <string>

#include "cases/result.hpp"
#include "harness/worker/trace.hpp"

namespace isadiff {

struct Model;

// The outcome of one case on one kernel of one lane.
struct Judgement {
  Verdict verdict = Verdict::not_run;
  std::string symptom{};  // The same for every hit of one bug; for the unchecked, the reason.
  std::string cause{};    // About this hit.
  std::string advice{};
  std::string place{};
  std::string implementation{};
  std::shared_ptr<const Comparison> comparison{};  // Of the worst output; null if all are exact.
  uint64_t digest = 0;                             // Of the outputs' bits; 0 if there are none.
  bool proves_little = false;  // Nearly all of the main output is zero, saturated or not finite.
  std::shared_ptr<const Trace> trace{};  // What the kernel reached, if that was asked.
  std::shared_ptr<const Model> model{};  // Of an explained verdict.
  bool depends_on_tolerance = false;     // Accepted, but would not be without the user's tolerance.
  uint8_t compared_stabilities = 0;      // Bit i: a variant for Stability i was compared.
  bool lacks_vzeroupper = false;         // Returned with upper halves of vector registers in use.
};

inline constexpr std::string_view wrong_values = "wrong values";
inline constexpr std::string_view tiers_differ = "tiers differ";

}  // namespace isadiff
