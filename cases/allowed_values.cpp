#include "cases/allowed_values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cases/validate.hpp"

namespace isadiff {
namespace {

constexpr int64_t max_search_steps = 1 << 20;

}  // namespace

AllowedValues AllowedValues::for_param(const Contract& contract, const ParamSpec& spec,
                                       bool is_last_entry) {
  const auto max_length = static_cast<double>(contract.op().max_list_length);
  const bool excludes_zero =
      spec.simplest > 0 && spec.minimum == 0 && !contract.allows_option("empty");
  AllowedValues values(DType::f64, true, excludes_zero ? 1 : spec.minimum, max_size);
  if (spec.kind == ParamKind::axis) values = {DType::f64, true, -max_length, max_length - 1};
  if (spec.kind == ParamKind::real) {
    values = {DType::f32, false, info(DType::f32).lowest, info(DType::f32).highest};
  }
  if (spec.optional && !contract.allows_option(std::string(spec.name))) {
    values.lower_bound_ = values.upper_bound_ = spec.simplest;
  }
  values.add_conditions(contract, spec.name, "");
  if (is_last_entry) values.add_conditions(contract, spec.name, "last");
  return values;
}

AllowedValues AllowedValues::for_rank(const Contract& contract) {
  const Op& op = contract.op();
  AllowedValues ranks(DType::f64, true, op.min_list_length, op.max_list_length);
  const auto first_list = std::ranges::find(op.params, true, &ParamSpec::list);
  if (first_list != op.params.end() && first_list->optional &&
      !contract.allows_option(std::string(first_list->name))) {
    ranks.upper_bound_ = ranks.lower_bound_;
  }
  for (const ParamSpec& spec : op.params) ranks.add_conditions(contract, spec.name, "rank");
  return ranks;
}

AllowedValues AllowedValues::for_threads(const Contract& contract) {
  const bool is_threaded =
      contract.allows_option("threads") || contract.allows_option("threads_on_request");
  AllowedValues counts(DType::f64, true, 1, is_threaded ? max_threads : 1);
  counts.add_conditions(contract, "threads", "");
  return counts;
}

AllowedValues AllowedValues::for_operand(const Contract& contract, std::string_view name,
                                         DType dtype) {
  AllowedValues values(dtype, is_integer(dtype), info(dtype).lowest, info(dtype).highest);
  values.add_conditions(contract, name, "");
  return values;
}

void AllowedValues::add_conditions(const Contract& contract, std::string_view subject,
                                   std::string_view aspect) {
  for (const Condition& limit : contract.limits()) {
    if (limit.subject == subject && limit.aspect == aspect && limit.relation != Relation::has_trait)
      add_condition(limit);
  }
}

double AllowedValues::round_up(double value) const {
  if (is_integral_) return std::ceil(value);
  const double nearest = round_to(dtype_, value);
  return nearest < value && std::isfinite(nearest) ? nearest + ulp_at(dtype_, nearest) : nearest;
}

void AllowedValues::add_condition(const Condition& condition) {
  conditions_.push_back(&condition);
  if (condition.modulus != 0) {
    period_ = std::min(std::lcm(std::max<int64_t>(period_, 1), condition.modulus), max_size);
  } else if (condition.relation == Relation::at_least) {
    lower_bound_ = std::max(lower_bound_, round_up(condition.numbers[0]));
  } else if (condition.relation == Relation::at_most) {
    upper_bound_ = std::min(upper_bound_, 0 - round_up(-condition.numbers[0]));
  } else if (condition.relation == Relation::equal) {
    enumeration_ = &condition;
  } else {
    excluded_count_ += std::ssize(condition.numbers);
  }
}

bool AllowedValues::contains(double value) const {
  return value >= lower_bound_ && value <= upper_bound_ &&
         (!is_integral_ || value == std::trunc(value)) &&
         std::ranges::all_of(conditions_, [&](const Condition* condition) {
           return condition->accepts(value, dtype_);
         });
}

std::vector<double> AllowedValues::get_listed_values() const {
  std::vector<double> values;
  if (!enumeration_) return values;
  for (const double number : enumeration_->numbers) {
    const double value = is_integral_ ? number : round_to(dtype_, number);
    if (contains(value)) values.push_back(value);
  }
  return values;
}

std::optional<double> AllowedValues::find_nearest(double value, double float_step) const {
  if (contains(value)) return value;
  if (lower_bound_ > upper_bound_) return std::nullopt;
  if (enumeration_) {
    const std::vector<double> listed = get_listed_values();
    if (listed.empty()) return std::nullopt;
    return std::ranges::min(listed, {}, [&](double other) {
      return std::pair(other < value, std::abs(other - value));
    });
  }
  const bool has_integer_steps = is_integral_ || period_ != 0;
  double start = std::clamp(value, lower_bound_, upper_bound_);
  if (has_integer_steps) start = std::ceil(start) + 0.0;
  const double range_step = upper_bound_ / 64 - lower_bound_ / 64;
  const double step =
      has_integer_steps ? 1 : std::max(std::min(float_step, range_step), ulp_at(dtype_, start));
  const int64_t step_count =
      std::min(std::max<int64_t>(period_, 1) * (excluded_count_ + 1), max_search_steps);
  for (const double direction : {1, -1}) {
    for (int64_t index = 0; index <= step_count; ++index) {
      const double candidate = round_to(dtype_, start + direction * index * step);
      if (contains(candidate)) return candidate;
    }
  }
  return std::nullopt;
}

}  // namespace isadiff
