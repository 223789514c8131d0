// The target `unusual_ops`: right kernels, plain and otherwise, none of which may raise an alarm.
#include <algorithm>
#include <bit>
#include <numbers>

#include "pool.hpp"
#include "rnn.hpp"

namespace isadiff::planted {
namespace {

// One pass, which rescales the sum whenever the maximum rises.
float online_sum(const Row& x, float /*top*/) {
  float top = -INFINITY;
  float sum = 0;
  for (const float value : x) {
    if (value == -INFINITY) continue;
    if (value > top) sum *= std::exp(std::exchange(top, value) - value);
    sum += std::exp(value - top);
  }
  return sum;
}

Layernorm::Moments welford(const Row& x) {
  float mean = 0;
  float squares = 0;
  float count = 0;
  for (const float value : x) {
    const float distance = value - mean;
    mean += distance / ++count;
    squares += distance * (value - mean);
  }
  return {mean, squares / count};
}

// Welford's updates in 8 vector lanes, whose moments are then merged.
Layernorm::Moments compute_moments_in_lanes(const Row& x) {
  constexpr size_t lane_count = 8;
  float mean = 0;
  float squares = 0;
  float count = 0;
  for (size_t lane = 0; lane < std::min(lane_count, x.size()); ++lane) {
    Row values;
    for (size_t i = lane; i < x.size(); i += lane_count) values.push_back(x[i]);
    const auto [lane_mean, lane_variance] = welford(values);
    const float size = values.size();
    const float distance = lane_mean - mean;
    const float fraction = size / (count + size);
    squares += lane_variance * size + distance * distance * count * fraction;
    mean += distance * fraction;
    count += size;
  }
  return {mean, squares / count};
}

// Each block of 32 is summed against its own maximum, and then rescaled.
float sum_in_blocks(const Row& x, float top) {
  float sum = 0;
  for (size_t begin = 0; begin < x.size(); begin += 32) {
    const std::span block = std::span(x).subspan(begin, std::min<size_t>(32, x.size() - begin));
    const float block_top = std::ranges::max(block);
    float block_sum = 0;
    for (const float value : block)
      block_sum += value == -INFINITY ? 0 : std::exp(value - block_top);
    sum += block_sum * std::exp(block_top - top);
  }
  return sum;
}

float scaled_before_summing(const Row& x, float divisor) {
  float sum = 0;
  for (const float value : x) sum += value * (1 / divisor);
  return sum;
}

// Computes in f32, and rounds again to bf16.
void eltwise_in_bf16(const plugin::Call& call) {
  const Eltwise eltwise(call);
  const auto* src = call.data<uint16_t>("src");
  auto* dst = call.data<uint16_t>("dst");
  for (size_t i = 0; i < call.tensor("dst").bytes / sizeof *dst; ++i) {
    const auto bits =
        std::bit_cast<uint32_t>(eltwise.evaluate(std::bit_cast<float>(uint32_t{src[i]} << 16)));
    dst[i] = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
}

std::vector<plugin::Kernel> kernels() {
  std::vector<plugin::Kernel> rows{
      {.name = "eltwise_bf16",
       .op = "eltwise",
       .tier = "scalar",
       .contract = {.types = "bf16", .options = "infinity denormals", .limits = "dims.rank<=5"},
       .run = eltwise_in_bf16}};
  add_variants<Softmax>(rows, Softmax::contract(),
                        {{"softmax_plain", [](Softmax&) {}},
                         {"softmax_online", [](Softmax& s) { s.sum = online_sum; }},
                         {"softmax_in_blocks", [](Softmax& s) { s.sum = sum_in_blocks; }},
                         {"softmax_by_exp2", [](Softmax& s) {
                            s.exp = [](float x) {
                              return std::exp2(x * std::numbers::log2e_v<float>);
                            };
                          }}});
  add_variants<Eltwise>(rows, Eltwise::contract(),
                        {{"eltwise_plain", [](Eltwise&) {}},
                         {"eltwise_without_expm1", [](Eltwise& e) {
                            e.exp_minus_one = [](float x) { return std::exp(x) - 1; };
                          }}});
  add_variants<Reorder>(
      rows, Reorder::contract(),
      {{"reorder_plain", [](Reorder&) {}}, {"reorder_scales_first", [](Reorder& r) {
                                              r.dequantize = [](float x, float zero, float scale) {
                                                return x * scale - zero * scale;
                                              };
                                            }}});
  add_variants<Pool>(rows, Pool::contract(),
                     {{"pool_plain", [](Pool&) {}},
                      {"pool_scales_first", [](Pool& p) { p.average = scaled_before_summing; }}});
  add_variants<Layernorm>(rows, Layernorm::contract(),
                          {{"layernorm_plain", [](Layernorm&) {}},
                           {"layernorm_welford",
                            [](Layernorm& l) {
                              if (l.centred) l.moments = welford;
                            }},
                           {"layernorm_welford_in_lanes",
                            [](Layernorm& l) {
                              if (l.centred) l.moments = compute_moments_in_lanes;
                            }},
                           {"layernorm_scales_first", [](Layernorm& l) {
                              l.normalize = [](float x, float mean, float by) {
                                return x * by - mean * by;
                              };
                            }}});
  add_variants<Rnn>(rows, Rnn::contract(),
                    {{"rnn_plain", [](Rnn&) {}}, {"rnn_blends_by_difference", [](Rnn& r) {
                                                    r.blend = [](float share, float a, float b) {
                                                      return b + share * (a - b);
                                                    };
                                                  }}});
  add_variants<Rnn>(rows, Rnn::int8_contract(), {{"rnn_int8_plain", [](Rnn&) {}}});
  return rows;
}

}  // namespace
}  // namespace isadiff::planted

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::planted::kernels());
  return plugin.get();
}
