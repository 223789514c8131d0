#include "elementwise.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace isadiff::planted {
namespace {

plugin::Contract contract_of(const char* types) {
  return {.types = types,
          .options = "* -post_ops -grouped -threads -implementations",
          .layouts = "permuted padded",
          .limits = "dims.rank<=5"};
}

}  // namespace

float sum_in_order(const Row& terms) { return std::accumulate(terms.begin(), terms.end(), 0.0F); }

SameShape::SameShape(const plugin::Call& call)
    : src(call.find("src"), 0),
      dst(call.find("dst"), 0),
      src_scales(call.find("src_scales"), 0),
      src_zero_points(call.find("src_zero_points"), 0),
      dst_scales(call.find("dst_scales"), 0),
      dst_zero_points(call.find("dst_zero_points"), 0) {}

void SameShape::put(const Index& at, float value) const {
  value = value / static_cast<float>(dst_scales.get(at, 1)) +
          static_cast<float>(dst_zero_points.get(at));
  dst.store(dst.offset(at), dst.dtype == ISADIFF_F32 ? value : to_integer(value));
}

void SameShape::change_rows(int axis, const std::function<void(Row&)>& change) const {
  Index starts = dst.dims;
  Row row(std::exchange(starts[axis], 1));
  Index start{};
  do {
    Index at = start;
    for (at[axis] = 0; at[axis] < dst.dims[axis]; ++at[axis]) row[at[axis]] = src.get(at);
    change(row);
    for (at[axis] = 0; at[axis] < dst.dims[axis]; ++at[axis])
      put(at, row[at[axis]] * src_scales.get(at, 1));
  } while (advance(start, starts, 0, rank));
}

plugin::Contract Softmax::contract() { return contract_of("f32 f32u8 f32s8 s8f32"); }

Softmax::Softmax(const plugin::Call& call)
    : SameShape(call),
      axis(call.size("axis")),
      logarithmic(call.choice("algorithm") == "log_softmax") {
  axis += axis < 0 ? rank : rank - call.tensor("dst").rank;
  top = [](const Row& x) { return std::ranges::max(x); };
  sum = [this](const Row& x, float largest) {
    float total = 0;
    for (const float value : x) total += exp(value - largest);
    return total;
  };
}

void Softmax::run() const {
  change_rows(axis, [this](Row& row) {
    const float largest = top(row);
    const float total = sum(row, largest);
    for (float& x : row) x = logarithmic ? x - largest - std::log(total) : exp(x - largest) / total;
  });
}

plugin::Contract Eltwise::contract() { return contract_of("f32 s32 s8 u8"); }

Eltwise::Eltwise(const plugin::Call& call)
    : SameShape(call),
      function(call.choice("function")),
      alpha(call.real("alpha")),
      beta(call.real("beta")) {}

float Eltwise::evaluate(float x) const {
  constexpr float root_of_half = std::numbers::sqrt2 / 2;
  constexpr float root_of_2_over_pi = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  if (function == "relu") return std::max(x, 0.0F);
  if (function == "leaky_relu") return x > 0 ? x : alpha * x;
  if (function == "clip") return std::min(std::max(x, alpha), beta);
  if (function == "linear") return alpha * x + beta;
  if (function == "abs") return std::abs(x);
  if (function == "sqrt") return std::sqrt(x);
  if (function == "exp") return exp(x);
  if (function == "log") return std::log(x);
  if (function == "tanh") return tanh(x);
  if (function == "logistic") return 1 / (1 + exp(-x));
  if (function == "elu") return x > 0 ? x : alpha * exp_minus_one(x);
  if (function == "swish") return x * (1 / (1 + exp(-alpha * x)));
  if (function == "hardswish") return x * std::clamp(alpha * x + beta, 0.0F, 1.0F);
  if (function == "gelu_erf") return x / 2 * (1 + std::erf(x * root_of_half));
  return x / 2 * (1 + tanh(root_of_2_over_pi * x * (1 + 0.044715F * x * x)));
}

void Eltwise::run() const {
  change_rows(rank - 1, [this](Row& row) {
    for (float& x : row) x = evaluate(x);
  });
}

plugin::Contract Reorder::contract() {
  return contract_of("f32 s32 s8 u8 f32s* f32u8 s32f32 s32s8 s8f32 u8f32 u8s8");
}

void Reorder::run() const {
  const bool bare = !src_scales && !src_zero_points && !dst_scales && !dst_zero_points;
  const bool copies = copies_s32 && bare && src.dtype == dst.dtype;
  Index at{};
  do {
    if (copies) {
      dst.store(dst.offset(at), src.get(at));
    } else {
      put(at, dequantize(src.get(at), src_zero_points.get(at), src_scales.get(at, 1)));
    }
  } while (advance(at, dst.dims, 0, rank));
}

plugin::Contract Layernorm::contract() { return contract_of("f32 f32s8 u8f32"); }

Layernorm::Layernorm(const plugin::Call& call)
    : SameShape(call),
      scale(call.find("scale"), 0),
      shift(call.find("shift"), 0),
      epsilon(call.real("epsilon")),
      centred(call.choice("algorithm") == "layer") {
  moments = [this](Row x) {
    const float mean = centred ? sum_in_order(x) / x.size() : 0;
    for (float& value : x) value = (value - mean) * (value - mean);
    return Moments{mean, sum_in_order(x) / x.size()};
  };
  factor = [this](float variance) { return 1 / std::sqrt(variance + epsilon); };
}

void Layernorm::run() const {
  change_rows(rank - 1, [this](Row& row) {
    const auto [mean, variance] = moments(row);
    const float by = factor(variance);
    Index at{};
    for (float& x : row) {
      x = normalize(x, mean, by) * static_cast<float>(scale.get(at, 1)) +
          static_cast<float>(shift.get(at));
      ++at.back();
    }
  });
}

}  // namespace isadiff::planted
