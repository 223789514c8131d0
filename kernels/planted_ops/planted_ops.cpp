// The target `planted_ops`: one fault in each kernel, which is named for the verdict it must get.
#include <algorithm>
#include <bit>

#include "large_size_faults.hpp"
#include "pool.hpp"
#include "rnn.hpp"

namespace isadiff::planted {
namespace {

// Off by up to 16 ulps, as from a polynomial that is one term short.
float with_19_bits(float x) {
  if (!std::isnormal(x)) return x;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(x) + 16) & ~31U);
}

float rough_exp(float x) { return with_19_bits(std::exp(x)); }

const std::initializer_list<Variant<Softmax>> softmax_faults{
    {"mismatch.softmax_exp_has_19_bits", [](Softmax& s) { s.exp = rough_exp; }},
    {"mismatch.softmax_keeps_the_maximum_in",
     [](Softmax& s) { s.top = [](const Row&) { return 0.0F; }; }},
    {"mismatch.softmax_maximum_starts_at_zero",
     [](Softmax& s) { s.top = [](const Row& x) { return std::max(std::ranges::max(x), 0.0F); }; }},
    {"mismatch.softmax_masked_values_get_a_share",
     [](Softmax& s) { s.exp = [](float x) { return std::exp(std::isinf(x) ? -80 : x); }; }},
    {"mismatch.softmax_sums_the_lanes_past_the_tail",
     [](Softmax& s) {
       s.sum = [sum = s.sum](Row x, float top) {
         if (x.size() > 32) x.resize((x.size() + 7) / 8 * 8);
         return sum(x, top);
       };
     }},
    {"mismatch.softmax_truncates_to_integers",
     [](Softmax& s) { s.to_integer = [](float x) { return std::trunc(x); }; }},
};

const std::initializer_list<Variant<Eltwise>> eltwise_faults{
    {"mismatch.eltwise_exp_has_19_bits", [](Eltwise& e) { e.exp = rough_exp; }},
    {"mismatch.eltwise_exp_stops_at_88",
     [](Eltwise& e) {
       if (e.function == "exp") e.exp = [](float x) { return std::exp(std::min(x, 88.0F)); };
     }},
    {"mismatch.eltwise_tanh_cancels_near_zero",
     [](Eltwise& e) { e.tanh = [](float x) { return 1 - 2 / (std::exp(2 * x) + 1); }; }},
    {"mismatch.eltwise_gelu_erf_is_gelu_tanh",
     [](Eltwise& e) {
       if (e.function == "gelu_erf") e.function = "gelu_tanh";
     }},
};

const std::initializer_list<Variant<Reorder>> reorder_faults{
    {"mismatch.reorder_rounds_ties_away",
     [](Reorder& r) { r.to_integer = [](float x) { return std::round(x); }; }},
    {"mismatch.reorder_converts_to_s32_before_saturating",
     [](Reorder& r) {
       r.to_integer = [](float x) { return x < 0x1p31F ? std::nearbyint(x) : -0x1p31F; };
     }},
    {"mismatch.reorder_uses_only_the_first_zero_point",
     [](Reorder& r) { r.src_zero_points.strides = {}; }},
    {"mismatch.reorder_scale_has_19_bits",
     [](Reorder& r) {
       r.dequantize = [](float x, float zero, float scale) {
         return (x - zero) * with_19_bits(scale);
       };
     }},
};

const std::initializer_list<Variant<Pool>> pool_faults{
    {"mismatch.pool_maximum_starts_at_zero", [](Pool& p) { p.lowest = 0; }},
    {"mismatch.pool_average_counts_padding",
     [](Pool& p) {
       if (p.algorithm == "average") p.algorithm = "average_with_padding";
     }},
    {"mismatch.pool_ignores_dilation_with_a_stride",
     [](Pool& p) {
       if (p.stride.back() > 1) p.dilation.back() = 1;
     }},
    {"mismatch.pool_reciprocal_has_19_bits",
     [](Pool& p) {
       p.average = [](const Row& x, float divisor) {
         return sum_in_order(x) * with_19_bits(1 / divisor);
       };
     }},
};

Layernorm::Moments in_one_pass(Row x) {
  const float mean = sum_in_order(x) / x.size();
  for (float& value : x) value *= value;
  return {mean, std::max(sum_in_order(x) / x.size() - mean * mean, 0.0F)};
}

const std::initializer_list<Variant<Layernorm>> layernorm_faults{
    {"mismatch.layernorm_variance_in_one_pass",
     [](Layernorm& l) {
       if (l.centred) l.moments = in_one_pass;
     }},
    {"mismatch.layernorm_rsqrt_has_19_bits",
     [](Layernorm& l) {
       l.factor = [exact = l.factor](float variance) { return with_19_bits(exact(variance)); };
     }},
    {"mismatch.layernorm_adds_epsilon_after_the_root",
     [](Layernorm& l) {
       l.factor = [&l](float variance) { return 1 / (std::sqrt(variance) + l.epsilon); };
     }},
    {"mismatch.layernorm_drops_a_shift_without_a_scale",
     [](Layernorm& l) {
       if (!l.scale) l.shift = {};
     }},
};

void swap_lstm_gates(Rnn& r) {
  if (r.cell == "lstm") std::swap(r.gate_order[0], r.gate_order[1]);
}

const std::initializer_list<Variant<Rnn>> rnn_faults{
    {"mismatch.rnn_swaps_input_and_forget_gates", swap_lstm_gates},
    {"mismatch.rnn_drops_the_fourth_bias_of_lbr_gru",
     [](Rnn& r) {
       if (r.cell == "lbr_gru") r.dropped_bias = 3;
     }},
    {"mismatch.rnn_drops_a_bias_in_long_sequences",
     [](Rnn& r) {
       if (r.src.dims[2] >= 8) r.dropped_bias = 1;
     }},
    {"mismatch.rnn_runs_both_directions_forward",
     [](Rnn& r) { r.second_direction_is_backward = false; }},
    {"mismatch.rnn_tanh_has_19_bits",
     [](Rnn& r) { r.tanh = [](float x) { return with_19_bits(std::tanh(x)); }; }},
};

const std::initializer_list<Variant<Rnn>> int8_rnn_faults{
    {"mismatch.rnn_int8_swaps_input_and_forget_gates", swap_lstm_gates},
    {"mismatch.rnn_int8_uses_only_the_first_scale", [](Rnn& r) { r.weights_scales.strides = {}; }},
    {"overflow.rnn_int8_pairs_saturate",
     [](Rnn& r) { r.pair_sum = [](int sum) { return std::clamp(sum, INT16_MIN, INT16_MAX); }; }},
};

std::vector<plugin::Kernel> kernels() {
  std::vector<plugin::Kernel> rows;
  add_variants(rows, Softmax::contract(), softmax_faults);
  add_variants(rows, Eltwise::contract(), eltwise_faults);
  add_variants(rows, Reorder::contract(), reorder_faults);
  add_variants<Reorder>(rows, {.types = "s32", .limits = "dims.rank<=5"},
                        {{"s32-via-f32.reorder_copies_through_f32", [](Reorder& r) {
                            r.copies_s32 = false;
                            r.to_integer = [](float x) { return std::min(x, 2147483520.0F); };
                          }}});
  add_variants(rows, Pool::contract(), pool_faults);
  add_variants(rows, Layernorm::contract(), layernorm_faults);
  add_variants(rows, Rnn::contract(), rnn_faults);
  add_variants(rows, Rnn::int8_contract(), int8_rnn_faults);
  add_large_size_op_faults(rows);
  return rows;
}

}  // namespace
}  // namespace isadiff::planted

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::planted::kernels());
  return plugin.get();
}
