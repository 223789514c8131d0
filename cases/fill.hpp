// Named recipes for tensor data. They are part of the case format: a change to the values that
// one gives breaks saved cases, so a new distribution needs a new name.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cases/dtype.hpp"

namespace isadiff {

enum class FillKind : uint8_t {
  steps,     // Uniform over low, low + step, ... up to high.
  uniform,   // Uniform over the reals from low to high.
  bell,      // Bell-shaped around the middle of low and high.
  extremes,  // Mostly low and high; sometimes one step inside them, or nearest to 0.
  binades,   // Every power of two from high down to `step` is as likely; negative too if low is.
};

inline constexpr std::array<std::string_view, 5> fill_names{"steps", "uniform", "bell", "extremes",
                                                            "binades"};

struct Fill {
  FillKind kind = FillKind::steps;
  double low = 0;
  double high = 0;
  double step = 1;
  uint32_t seed = 0;
  std::vector<double> specials{};  // Each replaces one element, at a place that the seed picks.
};

inline Fill constant_fill(double value) { return {.low = value, .high = value}; }

// Refuses a range that is empty, not finite, or outside the type's.
void validate(const Fill& fill, DType dtype);

// `count` values, rounded to the type.
Bytes make_values(const Fill& fill, DType dtype, int64_t count);

}  // namespace isadiff
