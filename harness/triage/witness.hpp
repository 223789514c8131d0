// A witness is a minimal failing case of one bug, with its trigger. The tests here compare cases
// that are already reduced; they run no kernel, so `merge` and `diff` share them with a run.
#pragma once

#include "harness/shrink/trigger.hpp"
#include "harness/triage/failure.hpp"

namespace isadiff {

// The worst wrong output that a witness gives on one lane and implementation.
struct WrongOutput {
  std::string lane;
  std::string implementation;
  int64_t mismatch_count = 0;
  Dims index;
  double actual = 0;

  // Ignores differences of rounding, which vary between CPUs.
  bool has_same_values(const WrongOutput& other) const;
};

struct Witness {
  Signature signature;
  Case c;
  Trigger trigger{};
  bool wrong_values = false;  // A `memory` or `abi` failure also has wrong outputs.
  bool is_intermittent = false;
  std::vector<WrongOutput> outputs{};
  std::string kernel{};
  std::string fault_location{};

  // Its values are described by the trigger, so this also works without data.
  CaseFeatures get_features() const;
};

enum class SizeSlack : uint8_t {
  none,
  some,  // For a case that no edit shrinks: one bug can have several minimal cases of similar size.
};

double get_largest_size(const Case& c, size_t param);
// The largest size that counts as similar to `size`.
double add_size_slack(double size);

// Does `reduced` meet the trigger, and have no option, layout, dim, size or value class beyond
// those of the witness?
bool reduces_to(const CaseFeatures& reduced, const Witness& witness, SizeSlack slack);

// Would `witness` accept a failure that reduced to `other`?
bool covers_witness(const Witness& witness, const Witness& other);

WitnessSummary summarize_witness(const Witness& witness);
// The inverse, without data. Throws InputError.
Witness parse_witness(const WitnessSummary& summary, const Finding& finding);

}  // namespace isadiff
