#include "reference/contraction.hpp"

#include <algorithm>

#include "cases/vectorized.hpp"
#include "reference/output.hpp"
#include "reference/sums.hpp"
#include "reference/term_count.hpp"

namespace isadiff {
namespace {

// Scales, alpha, bias, the old dst, and folding the scales of dst into those.
constexpr double epilogue_roundings = 8;

// What multiplies the sums, and what is added to them. A kernel may start its accumulators from
// the addends, so they belong to the same sum. That goes for a leading sum post-op too.
struct Terms {
  Terms(const Case& c, const Lowering& lowering)
      : dst(c.tensor("dst")),
        integer(is_integer(c.tensor("src").dtype)),
        takes_sum(!c.post_ops.empty() && c.post_ops[0].function == Function::sum),
        alpha(lowering.alpha),
        beta(lowering.beta),
        sum(takes_sum ? c.post_ops[0] : PostOp{}),
        src_scales(c.find("src_scales"), dst.dims, 1),
        weights_scales(integer ? c.find("weights_scales") : nullptr, dst.dims, 1,
                       lowering.weights_scales_dims),
        bias(c.find("bias"), dst.dims, 0),
        old_dst(beta != 0 || takes_sum ? &dst : nullptr, dst.dims, 0) {}

  Grain grain(Grain sums) const {
    const Grain scale =
        grain_of(alpha) * grain_of(src_scales.values()) * grain_of(weights_scales.values());
    const Grain old = grain_of(old_dst.values());
    return sums * scale + grain_of(bias.values()) + grain_of(beta) * old +
           grain_of(sum.alpha) * (old + grain_of(sum.beta));
  }

  bool only_sums() const {
    return alpha == 1 && !src_scales.present() && !weights_scales.present() && !bias.present() &&
           !old_dst.present();
  }

  // Turns sums into results, and sums of absolute values into those of all terms.
  void apply(int64_t begin, std::span<double> values, std::span<double> magnitudes) const {
    const size_t count = values.size();
    std::array<Chunk, 4> columns;
    src_scales.read(begin, std::span(columns[0].data(), count));
    weights_scales.read(begin, std::span(columns[1].data(), count));
    bias.read(begin, std::span(columns[2].data(), count));
    old_dst.read(begin, std::span(columns[3].data(), count));
    const double old_factor = beta + sum.alpha;
    const double old_weight = std::abs(beta) + std::abs(sum.alpha);
    const double shift = static_cast<double>(sum.alpha) * sum.beta;
    vectorized([&, alpha = alpha] {
      for (size_t i = 0; i < count; ++i) {
        const double scale = alpha * columns[0][i] * columns[1][i];
        values[i] = values[i] * scale + columns[2][i] + (old_factor * columns[3][i] - shift);
        magnitudes[i] = magnitudes[i] * std::abs(scale) + std::abs(columns[2][i]) +
                        old_weight * std::abs(columns[3][i]) + std::abs(shift);
      }
    });
    // Taken one after the other, as they are defined, the two make NaN of an infinite dst.
    if (beta * sum.alpha >= 0) return;
    for (size_t i = 0; i < count; ++i) values[i] = std::isinf(columns[3][i]) ? NAN : values[i];
  }

  const Tensor& dst;
  bool integer;
  bool takes_sum;
  double alpha;
  double beta;
  PostOp sum;
  Broadcast src_scales, weights_scales, bias, old_dst;
};

// With no float among its terms, an s32 result owes nothing to rounding.
bool stays_in_integers(const Case& c, const Terms& terms) {
  const Tensor* bias = c.find("bias");
  return terms.integer && terms.dst.dtype == DType::s32 && terms.alpha == 1 &&
         (terms.beta == 0 || terms.beta == 1) && c.post_ops.empty() && !c.find("dst_scales") &&
         !terms.src_scales.present() && !terms.weights_scales.present() &&
         (!bias || is_integer(bias->dtype));
}

bool is_exact(const Case& c, const Terms& terms, Grain sums, const Rounding& rounding) {
  const DType precision = rounding.single ? DType::f32 : DType::f64;
  const Tensor* dst_scales = c.find("dst_scales");
  return sums.fits(precision) && terms.grain(sums).fits(precision) &&
         (!dst_scales || std::ranges::all_of(numbers_of(*dst_scales), is_power_of_two));
}

// A kernel may multiply either factor by alpha first. What that loses to underflow is then
// multiplied by the other factor: this is the most that it can be multiplied by.
double gain_of_folded_alpha(const Case& c, const Terms& terms, const Rounding& rounding) {
  if (terms.integer || terms.alpha == 1 || terms.alpha == 0) return 0;
  const Grain src = grain_of(c.tensor("src"));
  const Grain weights = grain_of(c.tensor("weights"));
  const double normal = info(rounding.single ? DType::f32 : DType::f64).smallest_normal;
  const double quantum = grain_of(terms.alpha).quantum;
  return std::max(src.quantum * quantum < normal ? weights.largest : 0,
                  weights.quantum * quantum < normal ? src.largest : 0);
}

// A kernel may scale the sum instead of the weights. That sum is larger by at most the reciprocal
// of this, and can overflow where the scaled one does not.
double get_smallest_weights_scale(const Case& c) {
  double smallest = 1;
  if (const Tensor* scales = c.find("weights_scales")) {
    for (const double scale : numbers_of(*scales)) {
      if (scale != 0) smallest = std::min(smallest, std::abs(scale));
    }
  }
  return smallest;
}

// Zeros of padding times such a weight are NaN, in a kernel that multiplies them at all.
bool pads_meet_specials(const Case& c, const Lowering& lowering) {
  if (lowering.padded_src_dims.empty() || is_integer(c.tensor("weights").dtype)) return false;
  const ValueRange range = range_of(c.tensor("weights"));
  return range.nan || range.infinity;
}

// An upper bound on the non-zero products of any one output.
int64_t count_nonzero_products(const Case& c, const Lowering& lowering) {
  int64_t count = std::ssize(lowering.src.depth);
  if (lowering.padded_src_dims.empty()) count = count_nonzero_terms(c.tensor("src"), lowering.src);
  if (c.find("weights_zero_points")) return count;
  return std::min(count, count_nonzero_terms(c.tensor("weights"), lowering.weights));
}

}  // namespace

Expected contract(const Case& c, const Lowering& lowering, const Model& model, SumsCache* cache) {
  const Terms terms(c, lowering);
  const Rounding rounding(c, model);
  const Sums sums(c, lowering, model);
  const int64_t count = terms.dst.count();
  const bool has_zero_points = c.find("src_zero_points") || c.find("weights_zero_points");
  // Output rounds to f32 last, which is the whole of that model when there are only sums.
  const bool in_integers =
      stays_in_integers(c, terms) &&
      (!model.s32_via_f32 || (terms.only_sums() && !has_zero_points && !c.find("dst_zero_points")));
  const double gain = gain_of_folded_alpha(c, terms, rounding);
  const bool exact = in_integers || (gain == 0 && is_exact(c, terms, sums.grain(), rounding));

  std::vector<double> values =
      terms.alpha == 0 ? std::vector<double>(count) : sums.values(terms.integer ? cache : nullptr);
  // Integer sums are rounded once, unless zero points are taken off them in floats.
  const bool cancels = !terms.integer || (has_zero_points && !sums.grain().fits(DType::f32));
  const bool needs_absolute = !exact && cancels && terms.alpha != 0;
  const std::vector<double> absolute =
      needs_absolute ? sums.absolute_values() : std::vector<double>();

  // For f64, the reference errs as much as the kernel may.
  const double depth = needs_absolute && !terms.integer ? count_nonzero_products(c, lowering) : 0;
  const double roundings = (depth + epilogue_roundings) * (rounding.single ? 1 : 2);
  const double relative = std::expm1(roundings * rounding.unit);
  const double underflow =
      2 * roundings * rounding.underflow * std::max({1.0, std::abs(terms.alpha), gain});
  const double largest = rounding.largest / (1 + relative);
  const double largest_sum = terms.integer ? INT32_MAX : largest * get_smallest_weights_scale(c);
  const bool may_overflow = sums.grain().largest > largest_sum;
  const double of_specials = pads_meet_specials(c, lowering) ? unbounded : 0;

  Output output(c, model, "dst", terms.takes_sum ? 1 : 0);
  for (int64_t begin = 0; begin < count; begin += chunk_size) {
    const std::span some(&values[begin], std::min(chunk_size, count - begin));
    const double* sizes = needs_absolute ? &absolute[begin] : some.data();
    Chunk bounds;
    const std::span some_bounds(bounds.data(), some.size());
    for (size_t i = 0; i < some.size(); ++i) {
      // Only an overflow of finite terms depends on their order.
      const double size = std::abs(sizes[i]);
      bounds[i] = may_overflow && size > largest_sum ? unbounded : size;
    }
    if (!terms.only_sums()) terms.apply(begin, some, some_bounds);
    vectorized([=, &bounds, not_finite = may_overflow ? unbounded : of_specials] {
      for (size_t i = 0; i < some.size(); ++i) {
        const double bound = exact ? 0 : bounds[i] * relative + underflow;
        const double of_finite = bounds[i] > largest ? unbounded : bound;
        bounds[i] = std::isfinite(some[i]) ? of_finite : not_finite;
      }
    });
    output.append(some, some_bounds);
  }
  return output.finish();
}

}  // namespace isadiff
