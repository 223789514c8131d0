// Faults of int8 gemm and conv.
#include <algorithm>
#include <numeric>

#include "faults/faults.hpp"

namespace isadiff::planted {
namespace {

template <double (*narrow)(double)>
double paired_dot(Line a, Line b) {
  double sum = a.size() % 2 == 1 ? a.back() * b.back() : 0;
  for (size_t i = 0; i + 1 < a.size(); i += 2) sum += narrow(a[i] * b[i] + a[i + 1] * b[i + 1]);
  return sum;
}

double saturated(double sum) { return std::clamp<double>(sum, INT16_MIN, INT16_MAX); }
double wrapped(double sum) { return static_cast<int16_t>(static_cast<int64_t>(sum)); }

// Shifts the weights into the other kind of byte, and takes the effect off afterwards.
template <int shift>
double dot_with_shifted_weights(Line a, Line b) {
  std::vector<double> shifted(b.begin(), b.end());
  for (double& weight : shifted) weight += shift;
  return paired_dot<saturated>(a, shifted) - shift * std::reduce(a.begin(), a.end());
}

// Pairs are formed of the bytes as they are, so these kernels take no zero points on inputs.
plugin::Contract on_raw_bytes(plugin::Contract contract, const char* types) {
  contract.types = types;
  contract.options += " -src_zero_points -weights_zero*";
  return contract;
}

const std::initializer_list<Variant<Gemm>> u8s8_pairs{
    {"overflow.gemm_pairs_saturate", [](Gemm& g) { g.dot = paired_dot<saturated>; }},
    {"mismatch.gemm_pairs_saturate_and_k_tail_dropped",
     [](Gemm& g) {
       g.dot = paired_dot<saturated>;
       if (g.k > 16 && g.k % 16 == 3) --g.k;
     }},
    {"mismatch.gemm_k_tail_sign_extends_src",
     [](Gemm& g) {
       if (g.k % 4 != 1) return;
       g.on_output = [](Output& o) { o.sum -= o.a.back() > 127 ? 256 * o.b.back() : 0; };
     }},
};

const std::initializer_list<Variant<Gemm>> u8u8_pairs{
    {"overflow.gemm_makes_weights_signed", [](Gemm& g) { g.dot = dot_with_shifted_weights<-128>; }},
};

const std::initializer_list<Variant<Gemm>> s8s8_pairs{
    {"overflow.gemm_makes_weights_unsigned",
     [](Gemm& g) { g.dot = dot_with_shifted_weights<128>; }},
    {"overflow.gemm_pairs_wrap", [](Gemm& g) { g.dot = paired_dot<wrapped>; }},
    // Moving the sign of src onto the weights, with vpsignb, cannot negate -128.
    {"mismatch.gemm_sign_trick_fails_on_minimum",
     [](Gemm& g) {
       g.dot = [](Line a, Line b) {
         double sum = 0;
         for (size_t i = 0; i < a.size(); ++i) {
           sum += (b[i] == INT8_MIN ? std::abs(a[i]) : a[i]) * b[i];
         }
         return sum;
       };
     }},
};

const std::initializer_list<Variant<Gemm>> gemm_quantization{
    {"s32-via-f32.gemm_sums_pass_through_f32",
     [](Gemm& g) { g.dot = [](Line a, Line b) { return static_cast<float>(plain_dot(a, b)); }; }},
    {"mismatch.gemm_ties_round_away_from_zero",
     [](Gemm& g) { g.to_integer = [](double value) { return std::round(value); }; }},
    {"mismatch.gemm_narrow_tail_truncates",
     [](Gemm& g) {
       if (g.n < 4) g.to_integer = [](double value) { return std::trunc(value); };
     }},
    {"mismatch.gemm_s8_output_stops_at_minus_127",
     [](Gemm& g) {
       if (g.dst.dtype != ISADIFF_S8) return;
       g.to_integer = [](double value) { return std::max(std::nearbyint(value), -127.0); };
     }},
    // As cvtps2dq does, when nothing clamps its input.
    {"mismatch.gemm_huge_results_turn_negative",
     [](Gemm& g) {
       g.to_integer = [](double value) { return std::nearbyint(value < 0x1p31 ? value : -0x1p31); };
     }},
    {"mismatch.gemm_uses_only_first_zero_point",
     [](Gemm& g) { g.weights_zero_points.strides = {}; }},
    {"mismatch.gemm_scales_restart_at_each_panel",
     [](Gemm& g) {
       g.on_output = [&](Output& o) {
         o.at[column] %= 48;
         o.scale = g.alpha * g.src_scales.get(o.at, 1) * g.weights_scales.get(o.at, 1);
       };
     }},
    {"mismatch.gemm_compensation_sums_in_16_bits",
     [](Gemm& g) {
       g.on_output = [&](Output& o) {
         const double column_sum = std::reduce(o.b.begin(), o.b.end());
         o.sum += g.src_zero_points.get(o.at) * (column_sum - wrapped(column_sum));
       };
     }},
};

const std::initializer_list<Variant<Conv>> conv_u8s8_pairs{
    {"overflow.conv_pairs_saturate", [](Conv& c) { c.dot = paired_dot<saturated>; }},
};

const std::initializer_list<Variant<Conv>> conv_s8s8_weights{
    {"halved-weights.conv_halves_weights",
     [](Conv& c) {
       c.dot = [](Line a, Line b) {
         double sum = 0;
         for (size_t i = 0; i < a.size(); ++i) sum += a[i] * 2 * std::nearbyint(b[i] / 2);
         return sum;
       };
     }},
};

const std::initializer_list<Variant<Conv>> conv_quantization{
    {"mismatch.conv_pads_with_byte_zero_not_zero_point",
     [](Conv& c) {
       c.on_tap = [&](Tap& tap) { tap.padding = -c.src_zero_points.get(tap.input); };
     }},
    {"mismatch.conv_groups_share_first_scales",
     [](Conv& c) {
       c.on_output = [&](Output& o) {
         o.scale = c.src_scales.get({}, 1) * c.weights_scales.get({0, o.at[channel] % c.oc}, 1);
       };
     }},
    {"memory.conv_reads_channels_in_fours",
     [](Conv& c) {
       if (c.src.strides[channel] != 1) return;
       load_vector(c.src, last_vector(c.src, channel, 4), 4);
     }},
};

}  // namespace

void add_int8_faults(Kernels& kernels) {
  add_variants(kernels, on_raw_bytes(Gemm::int8_contract(), "u8s8*"), u8s8_pairs);
  add_variants(kernels, on_raw_bytes(Gemm::int8_contract(), "s8s8*"), s8s8_pairs);
  add_variants(kernels, on_raw_bytes(Gemm::int8_contract(), "u8u8*"), u8u8_pairs);
  add_variants(kernels, Gemm::int8_contract(), gemm_quantization);
  add_variants(kernels, on_raw_bytes(Conv::int8_contract(), "u8s8*"), conv_u8s8_pairs);
  add_variants(kernels, on_raw_bytes(Conv::int8_contract(), "s8s8*"), conv_s8s8_weights);
  add_variants(kernels, Conv::int8_contract(), conv_quantization);
}

}  // namespace isadiff::planted
