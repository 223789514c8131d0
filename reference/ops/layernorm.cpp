#include <algorithm>

#include "cases/vectorized.hpp"
#include "reference/bounded.hpp"
#include "reference/functions.hpp"
#include "reference/ops.hpp"
#include "reference/rows.hpp"

namespace isadiff {
namespace {

// The bounds hold for two passes and for Welford's updates. They do not hold for a variance taken
// as mean(x^2) - mean^2, whose error grows with the square of the mean.
struct Normalization {
  Rounding rounding;
  double epsilon;
  bool centred;
  double sqrt_ulps;
  const double* scale;
  const double* shift;

  // The number of elements at which a sum or a running update can round. Leading zeros leave both
  // at exactly zero, but merging the moments of lanes or blocks rounds even if theirs are zero.
  static double count_rounding_steps(std::span<const double> x) {
    constexpr size_t merge_count = 64;
    const size_t leading_zeros =
        std::ranges::find_if(x, [](double value) { return value != 0; }) - x.begin();
    return std::min(x.size(), x.size() - leading_zeros + merge_count);
  }

  // It also covers a kernel that scales x and the mean apart, and then subtracts.
  Bounded mean_of(std::span<const double> x, double steps) const {
    if (!centred) return {};
    const double count = x.size();
    const double magnitude = sum_of(x.size(), [=](size_t i) { return std::abs(x[i]); });
    const double bound =
        magnitude / count * growth((steps + 4) * rounding.unit) + count * rounding.underflow;
    return {sum_of(x.size(), [=](size_t i) { return x[i]; }) / count, bound};
  }

  // 1 / sqrt(variance + epsilon), with the roundings of applying it and the scale.
  Bounded factor_of(std::span<const double> x, Bounded mean, double steps) const {
    const double count = x.size();
    const double squares =
        sum_of(x.size(), [=](size_t i) { return (x[i] - mean.value) * (x[i] - mean.value); });
    const double variance = squares / count;
    const double of_mean = mean.bound * (2 * std::sqrt(variance) + mean.bound);
    // In a second pass each leading zero adds mean^2, and that addition errs by no more.
    const double of_all_steps = growth((count + 4) * rounding.unit);
    const double of_leading_zeros = mean.magnitude() * mean.magnitude() * (1 + 2 * of_all_steps);
    const double of_sum =
        lesser((variance + of_mean) * growth((steps + 4) * rounding.unit) + of_leading_zeros,
               (variance + of_mean) * of_all_steps);
    const double error = of_mean + of_sum + 2 * rounding.underflow;
    const double factor = 1 / std::sqrt(variance + epsilon);
    const double largest = 1 / std::sqrt(greater(variance - error, 0) + epsilon);
    const double smallest = 1 / std::sqrt(variance + error + epsilon);
    const double bound = greater(largest - factor, factor - smallest) +
                         largest * (6 + 2 * sqrt_ulps) * rounding.unit;
    return {factor, count * (variance + error) <= rounding.largest ? bound : unbounded};
  }

  void operator()(std::span<double> values, std::span<double> bounds) const {
    const double steps = count_rounding_steps(values);
    const Bounded mean = mean_of(values, steps);
    const Bounded factor = factor_of(values, mean, steps);
    for (size_t i = 0; i < values.size(); ++i) {
      const double distance = values[i] - mean.value;
      const double normal_bound =
          std::abs(distance) * factor.bound + mean.bound * factor.magnitude() + rounding.underflow;
      const double value = distance * factor.value * scale[i] + shift[i];
      const double of_shift = (std::abs(value) + std::abs(shift[i])) * rounding.unit;
      bounds[i] = settled(normal_bound * std::abs(scale[i]) + of_shift + rounding.underflow);
      values[i] = value;
    }
  }
};

Expected compute_layernorm(const Case& c, const Model& model) {
  const auto row_of = [&](const char* name, double absent) {
    const Tensor* operand = c.find(name);
    return operand ? numbers_of(*operand)
                   : std::vector(c.tensor("src").count() ? c.sizes("dims").back() : 0, absent);
  };
  const std::vector<double> scale = row_of("scale", 1);
  const std::vector<double> shift = row_of("shift", 0);
  const Normalization normalization{Rounding(c, model),
                                    c.real("epsilon"),
                                    c.choice("algorithm") == "layer",
                                    allowance_for(Function::sqrt, model.accuracy).ulps,
                                    scale.data(),
                                    shift.data()};
  return map_rows(c, model, c.list_length() - 1,
                  [&](std::span<double> values, std::span<double> bounds) {
                    vectorized([&] { Normalization{normalization}(values, bounds); });
                  });
}

}  // namespace

OpReference layernorm_reference() { return {compute_layernorm}; }

}  // namespace isadiff
