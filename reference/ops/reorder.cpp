#include <algorithm>

#include "cases/vectorized.hpp"
#include "reference/bounded.hpp"
#include "reference/ops.hpp"
#include "reference/output.hpp"
#include "reference/rows.hpp"

namespace isadiff {
namespace {

// A bare conversion rounds once. The exception is s32 to bf16, for which CPUs go through f32.
bool rounds_once(const Case& c) {
  const bool bare = c.tensors.size() == 2 && c.post_ops.empty();
  return bare && !(c.tensor("src").dtype == DType::s32 && c.tensor("dst").dtype == DType::bf16);
}

Expected compute_reorder(const Case& c, const Model& model) {
  if (rounds_once(c)) {
    return map_runs(c, model, 1, [](int64_t, std::span<double>, std::span<double> bounds) {
      std::ranges::fill(bounds, 0);
    });
  }
  const Dims& dims = c.tensor("src").dims;
  const Broadcast scales(c.find("src_scales"), dims, 1);
  const Broadcast zero_points(c.find("src_zero_points"), dims, 0);
  const Rounding rounding(c, model);
  // The quotient of the two scales may be formed first, and is rounded where the product is not.
  const Tensor* dst_scales = c.find("dst_scales");
  const bool folds = scales.present() && dst_scales &&
                     !std::ranges::all_of(numbers_of(*dst_scales), is_power_of_two);
  const double of_folding = folds ? rounding.unit : 0;

  return map_runs(
      c, model, 1, [&](int64_t begin, std::span<double> values, std::span<double> bounds) {
        std::array<double, chunk_size> scale;
        std::array<double, chunk_size> zero;
        scales.read(begin, std::span(scale.data(), values.size()));
        zero_points.read(begin, std::span(zero.data(), values.size()));
        vectorized([&, rounding] {
          // The zero point may be taken off before scaling or after, so each is scaled on its own.
          const auto scaled_error = [&](double x, double factor) {
            return rounding.after(x * factor, rounding.after(x, 0) * std::abs(factor));
          };
          for (size_t i = 0; i < values.size(); ++i) {
            const double shifted = values[i] - zero[i];
            const double value = shifted * scale[i];
            const double of_terms =
                scaled_error(values[i], scale[i]) + scaled_error(zero[i], scale[i]);
            const double bound =
                of_terms + scaled_error(shifted, scale[i]) + of_folding * std::abs(value);
            bounds[i] = std::abs(value) < HUGE_VAL ? bound : 0;
            values[i] = value;
          }
        });
      });
}

}  // namespace

OpReference reorder_reference() { return {compute_reorder}; }

}  // namespace isadiff
