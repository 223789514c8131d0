#include "cases/dtype.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/vectorized.hpp"

namespace isadiff {
namespace {

struct BFloat16 {
  uint16_t bits = 0;

  BFloat16() = default;
  explicit BFloat16(double value) {
    // Rounding to odd on the way through float keeps the two roundings from adding up.
    const auto nearest = static_cast<float>(value);
    auto wide = std::bit_cast<uint32_t>(nearest);
    if (std::abs(nearest) > std::abs(value)) --wide;
    if (nearest != value) wide |= 1;
    bits = std::isnan(value) ? 0x7fc0 : (wide + 0x7fff + ((wide >> 16) & 1)) >> 16;
  }
  explicit operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
  explicit operator double() const { return static_cast<float>(*this); }
};

template <class Visitor>
void visit_element_type(DType dtype, const Visitor& visit) {
  switch (dtype) {
    case DType::f32:
      return visit(float{});
    case DType::f64:
      return visit(double{});
    case DType::bf16:
      return visit(BFloat16{});
    case DType::f16:
      return visit(_Float16{});
    case DType::s32:
      return visit(int32_t{});
    case DType::s8:
      return visit(int8_t{});
    case DType::u8:
      return visit(uint8_t{});
  }
}

template <class Value>
void load_as(DType dtype, const std::byte* elements, std::span<Value> values) {
  visit_element_type(dtype, [&]<class Element>(Element) {
    vectorized([elements, values] {
      const std::byte* from = elements;
      for (Value& value : values) {
        Element element;
        std::memcpy(&element, from, sizeof element);
        from += sizeof element;
        value = static_cast<Value>(element);  // NOLINT(bugprone-signed-char-misuse): s8 is a number
      }
    });
  });
}

template <class Element>
Element rounded(double value) {
  if constexpr (std::is_integral_v<Element>) {
    constexpr double lowest = std::numeric_limits<Element>::min();
    constexpr double highest = std::numeric_limits<Element>::max();
    value = std::isnan(value) ? 0 : value;
    value = value < lowest ? lowest : value;
    value = value > highest ? highest : value;
    return static_cast<Element>(static_cast<int32_t>(std::rint(value)));
  } else {
    return static_cast<Element>(value);
  }
}

}  // namespace

DType parse_dtype(std::string_view name) {
  std::vector<std::string_view> names;
  for (const DTypeInfo& row : dtype_table) names.push_back(row.name);
  return static_cast<DType>(index_of_name("type", name, names));
}

std::vector<DType> parse_dtypes(std::string_view word) {
  std::vector<DType> dtypes;
  while (!word.empty()) {
    const size_t digits = word.find_first_of("0123456789");
    const size_t end = std::min(word.find_first_not_of("0123456789", digits), word.size());
    dtypes.push_back(parse_dtype(word.substr(0, end)));
    word.remove_prefix(end);
  }
  return dtypes;
}

void load(DType dtype, const std::byte* elements, std::span<double> values) {
  load_as(dtype, elements, values);
}

void load(DType dtype, const std::byte* elements, std::span<float> values) {
  load_as(dtype, elements, values);
}

double load(DType dtype, const std::byte* elements, int64_t index) {
  double value = 0;
  load(dtype, elements + index * size_of(dtype), std::span(&value, 1));
  return value;
}

void store(DType dtype, std::span<const double> values, std::byte* elements) {
  visit_element_type(dtype, [&]<class Element>(Element) {
    vectorized([elements, values] {
      std::byte* to = elements;
      for (const double value : values) {
        const auto element = rounded<Element>(value);
        std::memcpy(to, &element, sizeof element);
        to += sizeof element;
      }
    });
  });
}

bool holds_nan(DType dtype, std::span<const std::byte> elements) {
  int64_t nans = 0;
  if (is_integer(dtype)) return false;
  visit_element_type(dtype, [&]<class Element>(Element) {
    vectorized([elements, &nans] {
      int64_t found = 0;
      for (size_t at = 0; at < elements.size(); at += sizeof(Element)) {
        Element element;
        std::memcpy(&element, &elements[at], sizeof element);
        found += std::isnan(static_cast<float>(element));
      }
      nans = found;
    });
  });
  return nans > 0;
}

double round_to(DType dtype, double value) {
  visit_element_type(
      dtype, [&]<class Element>(Element) { value = static_cast<double>(rounded<Element>(value)); });
  return value;
}

double ulp_at(DType dtype, double value) {
  if (is_integer(dtype)) return 1;
  const DTypeInfo& type = info(dtype);
  const double magnitude = std::clamp(std::abs(value), type.smallest_normal, type.highest);
  return std::ldexp(2.0, std::ilogb(magnitude) - type.precision);
}

}  // namespace isadiff
