// Element types, and conversion of runs of elements to and from double and float.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace isadiff {

using Bytes = std::vector<std::byte>;

// In the order of isadiff_dtype.
enum class DType : uint8_t { f32, f64, bf16, f16, s32, s8, u8 };

struct DTypeInfo {
  std::string_view name;
  size_t size;
  int precision;  // Significand bits, the hidden one included; 0 for integers.
  double lowest;
  double highest;
  double smallest_normal;
};

inline constexpr std::array<DTypeInfo, 7> dtype_table{{
    {"f32", 4, 24, -0x1.fffffep127, 0x1.fffffep127, 0x1p-126},
    {"f64", 8, 53, -0x1.fffffffffffffp1023, 0x1.fffffffffffffp1023, 0x1p-1022},
    {"bf16", 2, 8, -0x1.fep127, 0x1.fep127, 0x1p-126},
    {"f16", 2, 11, -65504, 65504, 0x1p-14},
    {"s32", 4, 0, -2147483648.0, 2147483647, 1},
    {"s8", 1, 0, -128, 127, 1},
    {"u8", 1, 0, 0, 255, 1},
}};

constexpr const DTypeInfo& info(DType dtype) { return dtype_table[std::to_underlying(dtype)]; }
constexpr std::string_view name_of(DType dtype) { return info(dtype).name; }
constexpr size_t size_of(DType dtype) { return info(dtype).size; }
constexpr bool is_integer(DType dtype) { return info(dtype).precision == 0; }

DType parse_dtype(std::string_view name);

// "u8s8s32" gives three types, "f32" one.
std::vector<DType> parse_dtypes(std::string_view word);

// Exact, except that s32 and f64 round on their way to float.
void load(DType dtype, const std::byte* elements, std::span<double> values);
void load(DType dtype, const std::byte* elements, std::span<float> values);
double load(DType dtype, const std::byte* elements, int64_t index);

// Rounds to nearest, ties to even. Integers saturate, and take NaN as 0.
void store(DType dtype, std::span<const double> values, std::byte* elements);

double round_to(DType dtype, double value);

bool holds_nan(DType dtype, std::span<const std::byte> elements);

// The distance from |value| to the next larger number of the type.
double ulp_at(DType dtype, double value);

}  // namespace isadiff
