// Properties of input values on which a failure can depend, and how to remove each from a case.
#pragma once

#include <optional>

#include "cases/case.hpp"

namespace isadiff {

// A set of value classes: bit i stands for class i.
using ValueClasses = uint32_t;

// NaN, infinity and denormals.
inline constexpr ValueClasses special_value_classes = 0b111;

// Classes are numbered in the order in which a shrinker should try to remove them.
size_t get_value_class_count();
// "nan", "values.negative", "values.abs>=128"...
std::string_view get_value_class_name(size_t index);
std::optional<size_t> find_value_class(std::string_view name);
// The class and the weaker ones that it implies: "values.abs>=128" implies "values.abs>=16".
ValueClasses get_implied_classes(size_t index);

// The classes that contain some input value of `c` or of its earlier calls.
ValueClasses classify_values(const Case& c);
// Replaces each value of the given classes with a nearby one outside them.
Case remove_value_classes(Case c, ValueClasses classes);

}  // namespace isadiff
