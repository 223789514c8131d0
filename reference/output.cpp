#include "reference/output.hpp"

#include <algorithm>
#include <bit>

#include "cases/vectorized.hpp"
#include "reference/bounded.hpp"
#include "reference/functions.hpp"

namespace isadiff {
namespace {

// Calls step(value, bound, operand) on each element.
template <class Step>
void combine(std::span<double> values, std::span<double> bounds, const Broadcast& operand,
             int64_t position, const Step& step) {
  Chunk others;
  operand.read(position, std::span(others.data(), values.size()));
  vectorized([=, &others] {
    for (size_t i = 0; i < values.size(); ++i) {
      double value = values[i];
      double bound = bounds[i];
      const double inherited = bound == unbounded ? unbounded : 0;
      step(value, bound, others[i]);
      bounds[i] = inherited + (std::abs(value) < HUGE_VAL ? settled(bound) : 0);
      values[i] = value;
    }
  });
}

void give_up_on_overflows(Rounding rounding, std::span<const double> values,
                          std::span<double> bounds) {
  vectorized([=] {
    for (size_t i = 0; i < values.size(); ++i)
      bounds[i] = unless_overflowed(rounding, {values[i], bounds[i]}).bound;
  });
}

// A kernel may multiply by the reciprocal, which is one more rounding.
void divide(const Rounding& rounding, double& value, double& bound, double divisor) {
  value /= divisor;
  bound /= std::abs(divisor);
  if (!is_power_of_two(divisor)) bound += rounding.unit * (std::abs(value) + bound);
  bound = rounding.after(value, bound);
}

}  // namespace

bool is_power_of_two(double value) { return std::bit_cast<uint64_t>(value) << 12 == 0; }

Output::Output(const Case& c, const Model& model, std::string_view name, size_t post_ops_done)
    : model_(model),
      rounding_(c, model),
      dtype_(c.tensor(name).dtype),
      scales_(name == "dst" ? c.find("dst_scales") : nullptr, c.tensor(name).dims, 1),
      zero_points_(name == "dst" ? c.find("dst_zero_points") : nullptr, c.tensor(name).dims, 0) {
  const Tensor& tensor = c.tensor(name);
  expected_.name = name;
  expected_.value.resize(tensor.count() * size_of(dtype_));
  if (name != "dst") return;
  for (size_t position = post_ops_done; position < c.post_ops.size(); ++position) {
    post_ops_.push_back(c.post_ops[position]);
    const bool sum = post_ops_.back().function == Function::sum;
    post_operands_.emplace_back(sum ? &tensor : c.find(post_operand_name(position)), tensor.dims,
                                0);
  }
}

void Output::append(std::span<double> values, std::span<double> bounds) {
  for (size_t done = 0; done < values.size(); done += chunk_size) {
    const size_t count = std::min<size_t>(chunk_size, values.size() - done);
    const std::span some_values = values.subspan(done, count);
    const std::span some_bounds = bounds.subspan(done, count);
    for (size_t position = 0; position < post_ops_.size(); ++position) {
      apply_post_op(position, some_values, some_bounds);
    }
    quantize(some_values, some_bounds);
    round(some_values, some_bounds);
    position_ += count;
  }
}

Expected Output::finish(Expected earlier) {
  earlier.push_back(std::move(expected_));
  return earlier;
}

void Output::apply_post_op(size_t position, std::span<double> values,
                           std::span<double> bounds) const {
  const PostOp post_op = post_ops_[position];
  const Rounding rounding = rounding_;
  give_up_on_overflows(rounding, values, bounds);
  if (is_eltwise(post_op.function)) {
    return apply_eltwise(post_op, model_.accuracy, rounding, values, bounds);
  }
  const Function function = post_op.function;
  const auto step = [=](double& value, double& bound, double other) {
    // An s32 operand is rounded on its way to float.
    const double other_bound = std::isfinite(other) ? rounding.after(other, 0) : 0;
    if (function == Function::sum) {
      const double shifted = other - post_op.beta;
      const double term = post_op.alpha * shifted;
      // The shift may be scaled on its own.
      const double shift_bound = rounding.after(std::abs(post_op.alpha * other), 0) +
                                 rounding.after(std::abs(post_op.alpha * post_op.beta), 0);
      const double scaled_bound = rounding.after(shifted, other_bound) * std::abs(post_op.alpha);
      value += term;
      bound = rounding.after(value, bound + rounding.after(term, scaled_bound) +
                                        (post_op.beta == 0 ? 0 : shift_bound));
    } else if (function == Function::add || function == Function::sub) {
      value += function == Function::add ? other : -other;
      bound = rounding.after(value, bound + other_bound);
    } else if (function == Function::mul) {
      bound = bound * std::abs(other) + (std::abs(value) + bound) * other_bound;
      value *= other;
      bound = rounding.after(value, bound);
    } else if (function == Function::div) {
      divide(rounding, value, bound, other);
      bound += std::abs(value) * other_bound / std::abs(other);
    } else {
      // Which operand a NaN yields to differs among instruction sets.
      bound = std::isnan(value) || std::isnan(other) ? unbounded : std::max(bound, other_bound);
      value = (function == Function::min) == (value < other) ? value : other;
      value = bound == unbounded ? 0 : value;
    }
  };
  combine(values, bounds, post_operands_[position], position_, step);
}

void Output::quantize(std::span<double> values, std::span<double> bounds) const {
  const Rounding rounding = rounding_;
  if (scales_.present()) {
    give_up_on_overflows(rounding, values, bounds);
    combine(values, bounds, scales_, position_, [=](double& value, double& bound, double scale) {
      divide(rounding, value, bound, scale);
    });
  }
  if (zero_points_.present()) {
    combine(values, bounds, zero_points_, position_,
            [=](double& value, double& bound, double zero) {
              value += zero;
              bound = rounding.after(value, bound + rounding.after(zero, 0));
            });
  }
}

void Output::round(std::span<double> values, std::span<double> bounds) {
  const size_t count = values.size();
  const bool integer = is_integer(dtype_);
  const bool through_f32 = model_.s32_via_f32 && dtype_ == DType::s32;
  constexpr double largest_f32_in_s32 = 2147483520;
  const double ceiling = through_f32 ? largest_f32_in_s32 : HUGE_VAL;
  const double flushed = model_.flushes_denormals && !integer ? info(dtype_).smallest_normal : 0;
  // For floats, NaN allows anything; integers are stored saturated.
  const double no_lower_limit = integer ? -HUGE_VAL : std::nan("");
  const double of_nan = integer ? unbounded : 0;
  Chunk low;
  Chunk high;
  int64_t inexact = 0;
  if (through_f32) {
    for (double& value : values) value = static_cast<float>(value);
  }
  vectorized([=, &low, &high, &inexact] {
    int64_t ranges = 0;
    for (size_t i = 0; i < count; ++i) {
      const double value = values[i];
      const double given = bounds[i];
      const double lost = (given == unbounded ? unbounded : 0) + (std::isnan(value) ? of_nan : 0);
      const double bound = std::abs(value) < HUGE_VAL ? given : 0;
      double least = lesser(ceiling, value - bound);
      double most = lesser(ceiling, value + bound);
      least = least < flushed ? lesser(0, least) : least;
      most = most > -flushed ? greater(0, most) : most;
      low[i] = lost > 0 ? no_lower_limit : least;
      high[i] = lost > 0 ? HUGE_VAL : most;
      values[i] = lesser(ceiling, value);
      ranges += lost + (least < most ? 1 : 0) > 0;
    }
    inexact = ranges;
  });
  const size_t offset = position_ * size_of(dtype_);
  store(dtype_, values, &expected_.value[offset]);
  if (inexact > 0 && expected_.low.empty()) expected_.low = expected_.high = expected_.value;
  if (expected_.low.empty()) return;
  store(dtype_, std::span(low.data(), count), &expected_.low[offset]);
  store(dtype_, std::span(high.data(), count), &expected_.high[offset]);
}

}  // namespace isadiff
