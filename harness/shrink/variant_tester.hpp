// Runs variants of one shrunk case, to find out which of its features the failure depends on.
#pragma once

#include "generators/draw.hpp"
#include "harness/shrink/shrinker.hpp"

namespace isadiff {

class VariantTester {
 public:
  // `other_triggers` belong to other bugs with the same signature.
  VariantTester(const Shrinker& shrunk, const Contract& contract, Probe& probe,
                std::span<const Trigger* const> other_triggers);

  const Case& get_case() const { return case_; }
  const Contract& get_contract() const { return contract_; }
  bool depends_on_values() const { return !plain_data_.all_inputs; }
  // Does the same problem pass with some other data of the same kind, as with a rounding bug?
  bool is_sporadic() const { return is_sporadic_; }
  ValueClasses get_value_classes() const { return value_classes_; }
  Draw& get_random_source() { return draw_; }

  Case apply_data(Case variant) const { return plain_data_.apply(std::move(variant), contract_); }

  // Keeps the data of the shrunk case, repeated where the variant is larger. A failure that another
  // bug may have caused is `unknown`.
  ProbeResult test(const std::optional<Case>& variant);
  bool passes_elsewhere(const Case& variant) {
    return probe_(apply_data(variant)) == ProbeResult::passes_elsewhere;
  }
  // As `test`, with new data, alignment and thread count. The data has no value class that the
  // shrunk case lacks, and none of `excluded_classes`.
  ProbeResult test_fresh(std::optional<Case> variant, ValueClasses excluded_classes = 0);

  // The same with exact data of the generator, which suits every type.
  ProbeResult test_generated(std::optional<Case> variant);

  // Enlarges random sizes of `c` by a few vectors at most. With dims of size 1 a row-major operand
  // is also channels-last, so it may grow as either.
  std::optional<Case> grow_sizes(const Case& c);

  // The fraction of fresh, larger cases that fail.
  double get_failure_rate();
  // How many fresh cases must pass to rule the failure out; 0 if it is too rare for that.
  int get_sample_count();

 private:
  ProbeResult run(const Case& variant);

  const Case case_;
  const PlainData plain_data_;
  const ValueClasses value_classes_;
  const Contract& contract_;
  Probe& probe_;
  const std::vector<const Trigger*> other_triggers_;
  const bool is_sporadic_;
  std::optional<double> failure_rate_;
  Draw draw_{rc::Random()};
};

}  // namespace isadiff
