#include "reference/ops/rnn_gates.hpp"

#include <algorithm>

#include "reference/broadcast.hpp"
#include "reference/product_core.hpp"
#include "reference/sums.hpp"
#include "reference/term_count.hpp"

namespace isadiff {
namespace {

// Forming the scale from two, dividing by it, taking the shift off, and adding up the gate.
constexpr double dequantizing_roundings = 8;

// An upper bound on the non-zero weights that feed any one gate of one hidden channel.
int64_t count_nonzero_weights(const Case& c, std::string_view name) {
  const Tensor& weights = c.tensor(name);
  const Dims& dims = weights.dims;
  const int64_t column_count = dims[3] * dims[4];
  return count_nonzero_terms(
      weights, {grid_offsets({dims[0] * dims[1]}, {dims[2] * column_count}),
                grid_offsets({column_count}, {1}), grid_offsets({dims[2]}, {column_count})});
}

}  // namespace

RnnData::RnnData(const Case& c, const Rounding& rounding)
    : quantized(is_integer(c.tensor("src").dtype)),
      scale(c.real("data_scale")),
      shift(c.real("data_shift")),
      rounding_(rounding) {}

// Quantizing erases an error, unless a rounding tie lies within it.
Bounded RnnData::stored(Bounded real) const {
  if (!quantized) return real;
  const Bounded x = add(rounding_, multiply(rounding_, real, {scale}), {shift});
  const auto byte = [](double value) { return std::rint(lesser(greater(value, 0), 255)); };
  if (!std::isfinite(x.magnitude())) return {byte(x.value), 255};
  const double value = byte(x.value);
  return {value, greater(value - byte(x.value - x.bound), byte(x.value + x.bound) - value)};
}

Bounded RnnData::real(Bounded stored) const {
  if (!quantized) return stored;
  const Bounded reciprocal = rounded(rounding_, 1 / scale, 0);
  return multiply(rounding_, add(rounding_, stored, {-shift}), reciprocal);
}

RnnWeights::RnnWeights(const Case& c, const Model& model, std::string_view name)
    : shape_(c),
      rounding_(c, model),
      data_(c, rounding_),
      pair_sum_(data_.quantized ? model.pair_sum : PairSum::exact),
      pairs_restart_(model.pairs_restart),
      depth_(c.tensor(name).dims[2]),
      weights_(numbers_of(c.tensor(name))),
      magnitudes_(weights_) {
  const double terms = data_.quantized ? dequantizing_roundings
                                       : count_nonzero_weights(c, "weights") +
                                             count_nonzero_weights(c, "weights_state") + 3;
  sum_error_ = growth(terms * rounding_.unit);
  for (double& magnitude : magnitudes_) magnitude = std::abs(magnitude);
  if (!data_.quantized) return;
  if (pair_sum_ != PairSum::exact) bytes_.assign(weights_.begin(), weights_.end());
  const int64_t columns = shape_.gates * shape_.hidden;
  scales_.resize(columns);
  Broadcast(c.find("weights_scales"), {1, 1, 1, shape_.gates, shape_.hidden}, 1).read(0, scales_);
  column_sums_.resize(weights_.size() / depth_);
  for (size_t row = 0; row < weights_.size() / columns; ++row) {
    double* sums = &column_sums_[row / depth_ * columns];
    for (int64_t j = 0; j < columns; ++j) sums[j] += weights_[row * columns + j];
  }
}

BoundedMatrix RnnWeights::times(const BoundedMatrix& stored, int64_t stack, int64_t gate) const {
  const int64_t hidden = shape_.hidden;
  const int64_t columns = shape_.gates * hidden;
  FactorIndex left{{0}, grid_offsets({shape_.mb}, {depth_}), grid_offsets({depth_}, {1})};
  FactorIndex right{{stack * depth_ * columns + gate * hidden},
                    grid_offsets({hidden}, {1}),
                    grid_offsets({depth_}, {columns})};

  // Sums of integers are exact, so they inherit errors but add none.
  std::vector<double> errors = stored.bounds;
  if (!data_.quantized) {
    for (size_t i = 0; i < errors.size(); ++i) errors[i] += sum_error_ * stored[i].magnitude();
  }
  BoundedMatrix sums(shape_.mb * hidden);
  add_products(Factor<double>{stored.values.data(), left}, {weights_.data(), right}, sums.values);
  add_products(Factor<double>{errors.data(), left}, {magnitudes_.data(), right}, sums.bounds);
  if (pair_sum_ != PairSum::exact) {
    const std::vector<float> bytes(stored.values.begin(), stored.values.end());
    for (Dims* terms : {&left.depth, &right.depth})
      *terms = paired_terms(*terms, depth_, 1, {.pairs_restart = pairs_restart_});
    add_pair_losses(pair_sum_, {bytes.data(), left}, {bytes_.data(), right}, sums.values);
  }
  return tabulate(sums.size(), [&](size_t i) -> Bounded {
    const auto [sum, bound] = sums[i];
    if (!data_.quantized) {
      const bool may_overflow = bound > sum_error_ * rounding_.largest / 2;
      return {sum, may_overflow ? unbounded : bound + 2 * depth_ * rounding_.underflow};
    }
    const int64_t column = gate * hidden + i % hidden;
    const double of_shift = data_.shift * column_sums_[stack * columns + column];
    const double factor = scales_[column] / data_.scale;
    const double magnitude = std::abs(sum) + bound + std::abs(of_shift);
    return {(sum - of_shift) * factor, (bound + sum_error_ * magnitude) * std::abs(factor)};
  });
}

}  // namespace isadiff
