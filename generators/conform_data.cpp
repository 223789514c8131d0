// Maps drawn data to the values that a contract allows, without collapsing it to a constant.
#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "cases/allowed_values.hpp"
#include "generators/conform.hpp"
#include "generators/edit.hpp"

namespace isadiff {
namespace {

// Translates a fill that clamping to [low, high] would reduce to a small part of its range.
void move_fill_into_range(Fill& fill, double low, double high) {
  const double half_width = fill.high / 2 - fill.low / 2;
  const double half_overlap = std::min(fill.high, high) / 2 - std::max(fill.low, low) / 2;
  if (half_overlap >= std::min(half_width, high / 2 - low / 2) / 4) return;
  if (fill.low < low) {
    fill.low = low;
    fill.high = std::min(high, low + 2 * half_width);
  } else {
    fill.high = high;
    fill.low = std::max(low, high - 2 * half_width);
  }
  if (fill.kind == FillKind::binades) fill.kind = FillKind::uniform;
}

// Equal values map to the same index, so constant data stays constant.
size_t hash_to_index(double value, size_t count) {
  const auto bits = std::bit_cast<uint64_t>(value);
  return ((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U >> 32) % count;
}

void map_to_allowed_values(std::vector<double>& numbers, const AllowedValues& allowed,
                           const ValueRange& range) {
  const std::vector<double> listed = allowed.get_listed_values();
  const double magnitude = std::max(-range.low, range.high);
  // Data that spans less than a few periods would round to one or two values.
  const double min_magnitude = std::min(
      8.0 * allowed.get_period(), std::max(-allowed.get_lower_bound(), allowed.get_upper_bound()));
  const double scale = magnitude > 0 && magnitude < min_magnitude ? min_magnitude / magnitude : 1;
  const double float_step = magnitude > 0 ? std::ldexp(1.0, std::ilogb(magnitude) - 1) : 1;
  const double fallback = allowed.find_nearest(0).value_or(0);
  const auto find_nearest = [&](double value) {
    return allowed.find_nearest(value, float_step).value_or(fallback);
  };
  std::unordered_map<double, double> nearest_by_integer;
  for (double& number : numbers) {
    if (std::isnan(number)) continue;
    if (!listed.empty()) {
      if (!allowed.contains(number)) number = listed[hash_to_index(number, listed.size())];
    } else if (allowed.get_period() == 0) {
      number = find_nearest(number);
    } else {
      const auto [entry, is_new] = nearest_by_integer.try_emplace(std::rint(number * scale) + 0.0);
      if (is_new) entry->second = find_nearest(entry->first);
      number = entry->second;
    }
  }
}

void conform_operand_values(Case& c, Tensor& tensor, const Contract& contract) {
  const AllowedValues allowed = AllowedValues::for_operand(contract, tensor.name, tensor.dtype);
  if (allowed.is_unconstrained() || allowed.empty()) return;
  double low = allowed.get_lower_bound();
  double high = allowed.get_upper_bound();
  // Excluding an end of an integer type, as in weights!=-128, only narrows the range.
  if (is_integer(tensor.dtype) && allowed.get_period() == 0 &&
      allowed.get_listed_values().empty()) {
    low = allowed.find_nearest(low).value_or(low);
    high = allowed.find_nearest(high).value_or(high);
  }
  if (Fill* fill = std::get_if<Fill>(&tensor.data)) move_fill_into_range(*fill, low, high);
  const bool is_narrowed = low > info(tensor.dtype).lowest || high < info(tensor.dtype).highest;
  if (is_narrowed) clamp_values(tensor, low, high);
  const auto holds = [&](const Condition& limit) {
    return limit.subject != tensor.name || !limit.aspect.empty() ||
           limit.relation == Relation::has_trait || limit.holds(c, {});
  };
  if (std::ranges::all_of(contract.limits(), holds)) return;
  std::vector<double> numbers = numbers_of(tensor);
  map_to_allowed_values(numbers, allowed, range_of(tensor));
  tensor.data = make_values(tensor.dtype, numbers);
}

// Satisfies each limit such as src.any>=1e30 with one element.
void insert_required_values(Case& c, Tensor& tensor, const Contract& contract) {
  size_t inserted_count = 0;
  for (const Condition& limit : contract.limits()) {
    if (limit.subject != tensor.name || limit.aspect != "any" || limit.holds(c, {})) continue;
    AllowedValues allowed = AllowedValues::for_operand(contract, tensor.name, tensor.dtype);
    allowed.add_condition(limit);
    std::vector<double> numbers = numbers_of(tensor);
    double& number =
        numbers[(hash_to_index(numbers[0], numbers.size()) + inserted_count++) % numbers.size()];
    number = allowed.find_nearest(std::isfinite(number) ? number : 0).value_or(number);
    tensor.data = make_values(tensor.dtype, numbers);
  }
}

}  // namespace

void conform_data(Case& c, const Contract& contract) {
  for (Tensor& tensor : c.tensors) {
    if (Fill* fill = std::get_if<Fill>(&tensor.data)) {
      std::erase_if(fill->specials, [&](double value) {
        return !std::isfinite(value) &&
               !contract.allows_option(std::isnan(value) ? "nan" : "infinity");
      });
    }
    if (!tensor.has_data() || tensor.count() == 0) continue;
    conform_operand_values(c, tensor, contract);
    insert_required_values(c, tensor, contract);
  }
}

}  // namespace isadiff
