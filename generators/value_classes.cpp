#include "generators/value_classes.hpp"

#include <algorithm>
#include <cmath>

namespace isadiff {
namespace {

enum class ValueKind : uint8_t {
  nan,
  infinity,
  denormal,
  large,
  fractional,
  small,
  precise,
  negative,
  zero
};

struct ValueClass {
  std::string_view name;
  ValueKind kind;
  double threshold = 0;
};

constexpr std::array<ValueClass, 17> value_classes{{
    {"nan", ValueKind::nan},
    {"infinity", ValueKind::infinity},
    {"denormals", ValueKind::denormal},
    {"values.abs>=16", ValueKind::large, 16},
    {"values.abs>=128", ValueKind::large, 128},
    {"values.abs>=2^15", ValueKind::large, 0x1p15},
    {"values.abs>=2^24", ValueKind::large, 0x1p24},
    {"values.abs>=2^30", ValueKind::large, 0x1p30},
    {"values.abs>=2^64", ValueKind::large, 0x1p64},
    {"values.abs>=2^120", ValueKind::large, 0x1p120},
    {"values.fractional", ValueKind::fractional},
    {"values.abs<=2^-12", ValueKind::small, 0x1p-12},
    {"values.abs<=2^-32", ValueKind::small, 0x1p-32},
    {"values.abs<=2^-100", ValueKind::small, 0x1p-100},
    {"values.precise", ValueKind::precise},
    {"values.negative", ValueKind::negative},
    {"values.zero", ValueKind::zero},
}};

// 8 significant bits fit every float type, bf16 included.
double truncate_to_8_bits(double value) {
  constexpr uint64_t dropped_bits = (uint64_t{1} << 45) - 1;
  return std::bit_cast<double>(std::bit_cast<uint64_t>(value) & ~dropped_bits);
}

bool contains_value(const ValueClass& value_class, double value, const DTypeInfo& type) {
  const double magnitude = std::abs(value);
  switch (value_class.kind) {
    case ValueKind::nan:
      return std::isnan(value);
    case ValueKind::infinity:
      return std::isinf(value);
    case ValueKind::denormal:
      return value != 0 && magnitude < type.smallest_normal;
    case ValueKind::large:
      return std::isfinite(value) && magnitude >= value_class.threshold;
    case ValueKind::fractional:
      return std::isfinite(value) && value != std::trunc(value);
    case ValueKind::small:
      return value != 0 && magnitude <= value_class.threshold;
    case ValueKind::precise:
      return std::isfinite(value) && value != truncate_to_8_bits(value);
    case ValueKind::negative:
      return value < 0;
    case ValueKind::zero:
      return value == 0;
  }
  std::unreachable();
}

double get_replacement(const ValueClass& value_class, double value, const DTypeInfo& type) {
  switch (value_class.kind) {
    case ValueKind::nan:
    case ValueKind::zero:
      return 1;
    case ValueKind::infinity:
      return std::copysign(type.highest, value);
    case ValueKind::denormal:
      return std::copysign(type.smallest_normal, value);
    case ValueKind::large:
      return std::copysign(std::floor(value_class.threshold * 255 / 256), value);
    case ValueKind::fractional:
      return std::copysign(std::ceil(std::abs(value)), value);
    case ValueKind::small:
      return std::copysign(2 * value_class.threshold, value);
    case ValueKind::precise:
      return truncate_to_8_bits(value);
    case ValueKind::negative:
      return -value;
  }
  std::unreachable();
}

}  // namespace

size_t get_value_class_count() { return value_classes.size(); }

std::string_view get_value_class_name(size_t index) { return value_classes.at(index).name; }

std::optional<size_t> find_value_class(std::string_view name) {
  const auto found = std::ranges::find(value_classes, name, &ValueClass::name);
  if (found == value_classes.end()) return std::nullopt;
  return found - value_classes.begin();
}

ValueClasses get_implied_classes(size_t index) {
  const ValueKind kind = value_classes.at(index).kind;
  ValueClasses implied = 0;
  for (size_t other = 0; other < value_classes.size(); ++other) {
    const ValueKind other_kind = value_classes[other].kind;
    const bool is_weaker_threshold = other_kind == kind && other <= index;
    const bool follows_from_kind =
        (other_kind == ValueKind::small && kind == ValueKind::denormal) ||
        (other_kind == ValueKind::fractional &&
         (kind == ValueKind::denormal || kind == ValueKind::small));
    if (is_weaker_threshold || follows_from_kind) implied |= 1U << other;
  }
  return implied;
}

ValueClasses classify_values(const Case& c) {
  ValueClasses classes = 0;
  for (const Tensor& tensor : c.tensors) {
    if (!tensor.has_data()) continue;
    const std::vector<double> values = numbers_of(tensor);
    for (size_t index = 0; index < value_classes.size(); ++index) {
      const auto is_member = [&](double value) {
        return contains_value(value_classes[index], value, info(tensor.dtype));
      };
      if (!(classes >> index & 1) && std::ranges::any_of(values, is_member))
        classes |= get_implied_classes(index);
    }
  }
  for (const Case& call : c.earlier) classes |= classify_values(call);
  return classes;
}

Case remove_value_classes(Case c, ValueClasses classes) {
  for (Tensor& tensor : c.tensors) {
    if (!tensor.has_data()) continue;
    std::vector<double> values = numbers_of(tensor);
    bool changed = false;
    for (size_t index = 0; index < value_classes.size(); ++index) {
      if (!(classes >> index & 1)) continue;
      for (double& value : values) {
        if (!contains_value(value_classes[index], value, info(tensor.dtype))) continue;
        value = get_replacement(value_classes[index], value, info(tensor.dtype));
        changed = true;
      }
    }
    if (changed) tensor.data = make_values(tensor.dtype, values);
  }
  for (Case& call : c.earlier) call = remove_value_classes(std::move(call), classes);
  return c;
}

}  // namespace isadiff
