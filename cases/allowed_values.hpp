// The numbers that a contract's limits allow for one parameter, rank, thread count or operand.
#pragma once

#include <optional>
#include <vector>

#include "cases/contract.hpp"

namespace isadiff {

// Holds pointers into the contract.
class AllowedValues {
 public:
  // For every entry of `spec`, or with `is_last_entry` for the last entry of a list.
  static AllowedValues for_param(const Contract& contract, const ParamSpec& spec,
                                 bool is_last_entry = false);
  // For the length of the op's lists.
  static AllowedValues for_rank(const Contract& contract);
  static AllowedValues for_threads(const Contract& contract);
  static AllowedValues for_operand(const Contract& contract, std::string_view name, DType dtype);

  void add_condition(const Condition& condition);

  bool is_unconstrained() const { return conditions_.empty(); }
  bool contains(double value) const;

  // The nearest allowed value, searching upwards first. Floats without a modulus are searched in
  // multiples of `float_step`.
  std::optional<double> find_nearest(double value, double float_step = 1) const;
  bool empty() const { return !find_nearest(0); }

  // Every allowed value is within these bounds, which need not be allowed themselves.
  double get_lower_bound() const { return lower_bound_; }
  double get_upper_bound() const { return upper_bound_; }
  // The least common multiple of the moduli; 0 if there are none.
  int64_t get_period() const { return period_; }
  // The allowed values if a condition enumerates them; else empty.
  std::vector<double> get_listed_values() const;

 private:
  AllowedValues(DType dtype, bool is_integral, double lower_bound, double upper_bound)
      : dtype_(dtype),
        is_integral_(is_integral),
        lower_bound_(lower_bound),
        upper_bound_(upper_bound) {}

  void add_conditions(const Contract& contract, std::string_view subject, std::string_view aspect);
  double round_up(double value) const;

  DType dtype_;
  bool is_integral_;
  double lower_bound_;
  double upper_bound_;
  int64_t period_ = 0;
  int64_t excluded_count_ = 0;
  const Condition* enumeration_ = nullptr;
  std::vector<const Condition*> conditions_;
};

}  // namespace isadiff
