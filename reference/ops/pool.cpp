#include <algorithm>
#include <numeric>

#include "cases/ops/parts.hpp"
#include "cases/vectorized.hpp"
#include "reference/bounded.hpp"
#include "reference/grain.hpp"
#include "reference/ops.hpp"
#include "reference/output.hpp"

namespace isadiff {
namespace {

using Numbers = std::vector<double>;

// Combines the taps of each window along one dim. `inner` elements lie between neighbours.
template <class Combine>
Numbers slide(const Numbers& from, const Window& window, int64_t inner, double start,
              const Combine& combine) {
  const int64_t outputs = window.output();
  const int64_t lines = from.size() / (window.input * inner);
  Numbers to(lines * outputs * inner, start);
  for (int64_t tap = 0; tap < window.kernel; ++tap) {
    const int64_t offset = tap * window.dilation - window.pad_before;
    const auto first_at_or_past = [&](int64_t input) {
      return std::clamp<int64_t>((input - offset + window.stride - 1) / window.stride, 0, outputs);
    };
    const int64_t first = first_at_or_past(0);
    const int64_t last = first_at_or_past(window.input);
    // Without a stride, all the outputs of a line read one run of inputs.
    const int64_t together = window.stride == 1 ? last - first : 1;
    vectorized([&] {
      for (int64_t line = 0; line < lines; ++line) {
        for (int64_t output = first; output < last; output += together) {
          const double* taps =
              &from[(line * window.input + output * window.stride + offset) * inner];
          double* results = &to[(line * outputs + output) * inner];
          for (int64_t i = 0; i < together * inner; ++i) results[i] = combine(results[i], taps[i]);
        }
      }
    });
  }
  return to;
}

// Windows are boxes, so they can be reduced one dim at a time. The dims that shrink most go first,
// so that nothing on the way is larger than both src and dst.
template <class Combine>
Numbers reduce(Numbers planes, const std::vector<Window>& windows, double start,
               const Combine& combine) {
  std::vector<size_t> order(windows.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](size_t dim) {
    return static_cast<double>(windows[dim].output()) / windows[dim].input;
  });
  Dims sizes;
  for (const Window& window : windows) sizes.push_back(window.input);
  for (const size_t dim : order) {
    planes = slide(planes, windows[dim], element_count({sizes.begin() + dim + 1, sizes.end()}),
                   start, combine);
    sizes[dim] = windows[dim].output();
  }
  return planes;
}

Numbers window_sums(Numbers planes, const std::vector<Window>& windows) {
  return reduce(std::move(planes), windows, 0, std::plus());
}

// `taps` counts, for each window of one plane, those that are not padding.
void find_maxima(const Case& c, const Model& model, const Numbers& taps, Numbers& values,
                 Numbers& bounds) {
  values = reduce(std::move(values), windows_of(c), -HUGE_VAL,
                  [](double a, double b) { return std::isnan(a) ? a : greater(a, b); });
  const Rounding rounding(c, model);
  const bool through_floats = c.tensor("src").dtype == DType::s32 && !c.post_ops.empty();
  for (size_t plane = 0; plane < values.size(); plane += taps.size()) {
    for (size_t i = 0; i < taps.size(); ++i) {
      const double value = values[plane + i];
      const double bound = through_floats ? rounding.after(value, 0) : 0;
      bounds[plane + i] = taps[i] == 0 || std::isnan(value) ? unbounded : bound;
    }
  }
}

void find_averages(const Case& c, const Model& model, const Numbers& taps, Numbers& values,
                   Numbers& bounds) {
  const std::vector<Window> windows = windows_of(c);
  const Rounding rounding(c, model);
  const double all_taps = element_count(c.sizes("kernel"));
  const bool counts_padding = c.choice("algorithm") == "average_with_padding";
  const Grain grain = grain_of(values);
  const bool sums_exactly =
      Grain{grain.largest, grain.quantum / std::exp2(std::ceil(std::log2(all_taps)))}.fits(
          DType::f32);
  const double largest_sum = is_integer(c.tensor("src").dtype) ? INT32_MAX : rounding.largest / 2;

  Numbers magnitudes = values;
  for (double& magnitude : magnitudes)
    magnitude = std::isfinite(magnitude) ? std::abs(magnitude) : 0;
  // Adding zero is exact. Short windows gain too little to be worth counting.
  constexpr double min_counted_taps = 16;
  Numbers nonzero_counts;
  if (all_taps > min_counted_taps && std::ranges::contains(values, 0.0)) {
    for (const double value : values) nonzero_counts.push_back(value != 0 ? 1 : 0);
    nonzero_counts = window_sums(std::move(nonzero_counts), windows);
  }
  magnitudes = window_sums(std::move(magnitudes), windows);
  values = window_sums(std::move(values), windows);
  for (size_t plane = 0; plane < values.size(); plane += taps.size()) {
    for (size_t i = 0; i < taps.size(); ++i) {
      const double divisor = counts_padding ? all_taps : taps[i];
      const double magnitude = magnitudes[plane + i];
      // Besides the sum: loading an s32, and a reciprocal and a product for each dim.
      const double term_count =
          nonzero_counts.empty() ? taps[i] : std::min(taps[i], nonzero_counts[plane + i] + 2);
      const double roundings = term_count + 2 * windows.size();
      const double bound =
          magnitude / divisor * growth(roundings * rounding.unit) + roundings * rounding.underflow;
      const bool exact = magnitude == 0 || (sums_exactly && is_power_of_two(divisor));
      bounds[plane + i] = divisor == 0 || magnitude > largest_sum ? unbounded : (exact ? 0 : bound);
      values[plane + i] /= divisor;
    }
  }
}

// Takes a few planes at a time, which then stay in the cache.
Expected compute_pool(const Case& c, const Model& model) {
  constexpr int64_t block_size = 1 << 15;
  const Tensor& src = c.tensor("src");
  Output output(c, model);
  if (src.count() == 0) return output.finish();
  const Values elements = values_of(src);
  const int64_t plane = element_count(c.sizes("input"));
  const Numbers taps = window_sums(Numbers(plane, 1), windows_of(c));
  const int64_t block = std::max<int64_t>(block_size / plane, 1) * plane;
  for (int64_t begin = 0; begin < src.count(); begin += block) {
    Numbers values(std::min(block, src.count() - begin));
    load(src.dtype, &(*elements)[begin * size_of(src.dtype)], values);
    Numbers bounds(values.size() / plane * taps.size());
    (c.choice("algorithm") == "max" ? find_maxima : find_averages)(c, model, taps, values, bounds);
    output.append(values, bounds);
  }
  return output.finish();
}

}  // namespace

OpReference pool_reference() { return {compute_pool}; }

}  // namespace isadiff
