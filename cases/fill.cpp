#include "cases/fill.hpp"

#include <algorithm>
#include <cmath>

#include "cases/input_error.hpp"
#include "cases/vectorized.hpp"

namespace isadiff {
namespace {

// A function of the index alone, so that loops over it vectorize. The constants are those of
// MurmurHash3's finalizer.
uint32_t scramble(uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
  return bits ^ (bits >> 16);
}

// From 0 to just under 1.
double fraction(uint32_t bits) { return static_cast<int32_t>(bits >> 1) * 0x1p-31; }

template <class Shape>
void generate(uint32_t counter, std::span<double> values, const Shape& shape) {
  vectorized([=] {
    uint32_t next = counter;
    for (double& value : values) value = shape(scramble(next += 0x9e3779b9U));
  });
}

void generate(const Fill& fill, uint32_t counter, std::span<double> values) {
  const double low = fill.low;
  const double high = fill.high;
  const double step = fill.step;
  // Written so that it cannot overflow when the range is the type's whole.
  const auto between = [=](double share) { return low * (1 - share) + high * share; };
  switch (fill.kind) {
    case FillKind::steps:
      return generate(counter, values, [=, count = std::floor((high - low) / step) + 1](auto bits) {
        const double steps = std::rint(fraction(bits) * count - (0.5 - 0x1p-32));
        return low + (steps + 0.0) * step;
      });
    case FillKind::uniform:
      return generate(counter, values, [=](uint32_t bits) { return between(fraction(bits)); });
    case FillKind::bell:
      return generate(counter, values, [=](uint32_t bits) {
        return between((fraction(bits) + fraction(bits << 11) + fraction(bits << 22)) / 3);
      });
    case FillKind::extremes: {
      const std::array picks{
          low,  low,  low,  std::min(low + step, high), std::clamp(0., low, high),
          high, high, high, std::max(high - step, low)};
      return generate(counter, values, [=](uint32_t bits) { return picks[bits % picks.size()]; });
    }
    case FillKind::binades: {
      const int top = std::ilogb(std::max({-low, high, step}));
      const uint32_t count = top - std::ilogb(step) + 1;
      return generate(counter, values, [=](uint32_t bits) {
        const int exponent = top - static_cast<int>(scramble(bits) % count);
        const double magnitude = std::ldexp(1 + fraction(bits), exponent);
        return std::clamp(high <= 0 || (low < 0 && (bits & 1)) ? -magnitude : magnitude, low, high);
      });
    }
  }
}

}  // namespace

void validate(const Fill& fill, DType dtype) {
  const DTypeInfo& type = info(dtype);
  if (!(type.lowest <= fill.low && fill.low <= fill.high && fill.high <= type.highest)) {
    refuse("low {} and high {} must be in order and fit {}", fill.low, fill.high, type.name);
  }
  const bool countable =
      fill.kind != FillKind::steps || std::isfinite((fill.high - fill.low) / fill.step);
  if (!(fill.step > 0 && std::isfinite(fill.step) && countable)) {
    refuse("step {} must be positive, and divide the range into a finite number", fill.step);
  }
}

Bytes make_values(const Fill& fill, DType dtype, int64_t count) {
  const size_t size = size_of(dtype);
  Bytes bytes(count * size);
  std::array<double, 1024> chunk;
  for (int64_t begin = 0; begin < count; begin += chunk.size()) {
    const std::span values(chunk.data(), std::min<size_t>(chunk.size(), count - begin));
    generate(fill, scramble(scramble(fill.seed + 1) + begin / chunk.size()), values);
    // Denormals come only when `step` asks for them, and only in f16 could they come by chance.
    if (dtype == DType::f16 && fill.step >= info(dtype).smallest_normal) {
      for (double& value : values)
        value = std::abs(value) < info(dtype).smallest_normal ? 0 : value;
    }
    store(dtype, values, &bytes[begin * size]);
  }
  uint32_t place = ~fill.seed;
  for (const double& special : fill.specials) {
    place = scramble(place + 1);
    if (count > 0) store(dtype, std::span(&special, 1), &bytes[place % count * size]);
  }
  return bytes;
}

}  // namespace isadiff
