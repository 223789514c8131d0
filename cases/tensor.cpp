#include "cases/tensor.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cmath>

namespace isadiff {

Values share(Bytes bytes) { return std::make_shared<const Bytes>(std::move(bytes)); }

Values make_values(DType dtype, std::span<const double> numbers) {
  Bytes bytes(numbers.size() * size_of(dtype));
  store(dtype, numbers, bytes.data());
  return share(std::move(bytes));
}

Values values_of(const Tensor& tensor) {
  if (const Fill* fill = std::get_if<Fill>(&tensor.data)) {
    return share(make_values(*fill, tensor.dtype, tensor.count()));
  }
  return std::get<Values>(tensor.data);
}

std::vector<double> numbers_of(const Tensor& tensor) {
  std::vector<double> numbers(tensor.count());
  load(tensor.dtype, values_of(tensor)->data(), numbers);
  return numbers;
}

ValueRange range_of(const Tensor& tensor) {
  ValueRange range{.low = HUGE_VAL, .high = -HUGE_VAL};
  const double normal = is_integer(tensor.dtype) ? 0 : info(tensor.dtype).smallest_normal;
  const auto include = [&](std::span<const double> values) {
    for (const double value : values) {
      range.nan |= std::isnan(value);
      range.infinity |= std::isinf(value);
      range.denormals |= value != 0 && std::abs(value) < normal;
      if (!std::isfinite(value)) continue;
      range.low = std::min(range.low, value);
      range.high = std::max(range.high, value);
    }
  };
  if (const Fill* fill = std::get_if<Fill>(&tensor.data)) {
    include(std::array{fill->low, fill->high});
    include(fill->specials);
    range.denormals |= fill->step < normal && fill->low < normal && fill->high > -normal;
  } else if (tensor.has_data()) {
    include(numbers_of(tensor));
  }
  if (range.low > range.high) range.low = range.high = 0;
  return range;
}

uint64_t checksum(std::span<const std::byte> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace isadiff
