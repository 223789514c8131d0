// The options that say which cases to generate, and how many.
#pragma once

#include "generators/generate.hpp"
#include "harness/check/roster.hpp"
#include "harness/cli/options.hpp"

namespace isadiff {

class GenerationOptions {
 public:
  void declare(Options& options, Selection& selection);

  CaseGenerator generator(const Roster& roster) const;

  // The options other than the seed that decide what each case is.
  std::string as_arguments(const Selection& selection) const;

  bool has_seed() const { return seed_.has_value(); }
  // A random one if the user gave none.
  uint64_t seed() const;

  // The run ends at whichever comes first.
  int64_t cases() const { return cases_.value_or(seconds_ ? INT64_MAX : default_cases); }
  double seconds() const;

 private:
  static constexpr int64_t default_cases = 10000;

  std::optional<int64_t> seed_;
  std::optional<int64_t> cases_;
  std::optional<double> seconds_;
  Scale scale_ = Scale::mixed;
};

}  // namespace isadiff
