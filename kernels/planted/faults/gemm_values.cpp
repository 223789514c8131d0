// Faults of an f32 gemm that show in its values.
#include <algorithm>
#include <bit>

#include "faults/faults.hpp"

namespace isadiff::planted {
namespace {

double truncated(double value, int mantissa_bits) {
  const uint32_t mask = ~0U << (23 - mantissa_bits);
  return std::bit_cast<float>(std::bit_cast<uint32_t>(static_cast<float>(value)) & mask);
}

const std::initializer_list<Variant<Gemm>> tails{
    {"mismatch.gemm_k_tail_dropped",
     [](Gemm& g) {
       if (g.k > 8 && g.k % 8 == 7) --g.k;
     }},
    {"mismatch.gemm_last_column_unwritten",
     [](Gemm& g) {
       if (g.n % 16 == 15) --g.n;
     }},
    {"mismatch.gemm_full_last_panel_taken_as_empty",
     [](Gemm& g) {
       if (g.n > 64 && g.n % 64 == 0) g.n -= 64;
     }},
    {"mismatch.gemm_transposed_tail_ignores_beta",
     [](Gemm& g) {
       if (g.n % 8 != 5 || !transposed(g.weights)) return;
       g.on_output = [&](Output& o) { o.kept = in_tail(o.at[column], g.n, 8) ? 0 : o.kept; };
     }},
    {"mismatch.gemm_corner_tile_drops_odd_k",
     [](Gemm& g) {
       if (g.m % 6 != 5 || g.n % 16 <= 8 || g.k % 2 == 0) return;
       g.on_output = [&](Output& o) {
         if (!in_tail(o.at[row], g.m, 6) || !in_tail(o.at[column], g.n, 16)) return;
         o.sum = plain_dot(o.a.first(g.k - 1), o.b);
       };
     }},
    {"mismatch.gemm_beta_applied_per_k_block",
     [](Gemm& g) {
       if (g.k > 384) g.beta *= g.beta;
     }},
    {"mismatch.gemm_deep_k_block_overwrites",
     [](Gemm& g) {
       if (g.k <= 1024) return;
       g.dot = [](Line a, Line b) { return plain_dot(a.subspan(1024), b.subspan(1024)); };
     }},
    {"mismatch.gemm_second_panel_reuses_first",
     [](Gemm& g) {
       if (g.m <= 96 || g.n <= 128) return;
       g.on_packed_weights = [&](auto& b) { std::copy_n(b.data(), g.k, b.data() + 128 * g.k); };
     }},
};

const std::initializer_list<Variant<Gemm>> special_paths{
    {"mismatch.gemm_empty_k_returns_early",
     [](Gemm& g) {
       if (g.k == 0) g.m = 0;
     }},
    {"mismatch.gemm_one_row_ignores_leading_dimension",
     [](Gemm& g) {
       if (g.m == 1 && padded(g.weights)) g.weights.strides[row] = g.n;
     }},
    {"mismatch.gemm_one_column_transposed_ignores_alpha",
     [](Gemm& g) {
       if (g.n == 1 && transposed(g.src)) g.alpha = 1;
     }},
    {"mismatch.gemm_small_path_drops_bias",
     [](Gemm& g) {
       if (g.m * g.n * g.k <= 512 && transposed(g.src) && transposed(g.weights)) g.bias = {};
     }},
    {"mismatch.gemm_two_unrelated_faults",
     [](Gemm& g) {
       if (g.k % 4 == 3) --g.k;
       if (g.n % 16 == 9 && transposed(g.src)) --g.n;
     }},
    {"mismatch.gemm_every_tail_and_tall_matrices",
     [](Gemm& g) {
       if (g.n % 8 != 0) --g.n;
       if (g.m > 40) --g.m;
     }},
    {"mismatch.gemm_negative_beta_taken_as_zero", [](Gemm& g) { g.beta = std::max(g.beta, 0.0); }},
};

const std::initializer_list<Variant<Gemm>> nan_leaks{
    {"mismatch.gemm_tail_reads_dst_when_beta_is_zero",
     [](Gemm& g) {
       g.on_output = [&](Output& o) {
         if (in_tail(o.at[row], g.m, 4)) o.kept = g.beta * g.dst.get(o.at);
       };
     }},
    {"mismatch.gemm_multiplies_when_alpha_is_zero",
     [](Gemm& g) { g.on_output = [](Output& o) { o.sum = plain_dot(o.a, o.b); }; }},
    {"mismatch.gemm_masks_next_row_by_multiplying",
     [](Gemm& g) {
       if (g.k % 4 == 0 || g.src.strides[row] != g.k || g.alpha == 0) return;
       g.on_output = [&](Output& o) {
         if (++o.at[row] == g.m) return;
         o.at[column] = 0;
         o.sum += 0 * g.src.get(o.at);
       };
     }},
    {"mismatch.gemm_masks_gap_by_multiplying",
     [](Gemm& g) {
       if (g.k % 8 == 0 || !padded(g.src)) return;
       g.on_output = [&](Output& o) { o.sum += 0 * g.src.load(g.k); };
     }},
    {"mismatch.gemm_scratch_padding_not_cleared",
     [](Gemm& g) {
       if (g.k % 4 != 1 || !transposed(g.src)) return;
       const float* panel = g.call.allocate<float>("panel", g.k + 3);
       g.on_output = [&g, panel](Output& o) { o.sum += 0 * panel[g.k]; };
     }},
    {"mismatch.gemm_skips_zeros_that_meet_nan",
     [](Gemm& g) {
       g.dot = [](Line a, Line b) {
         double sum = 0;
         for (size_t i = 0; i < a.size(); ++i) sum += a[i] == 0 ? 0 : a[i] * b[i];
         return sum;
       };
     }},
};

const std::initializer_list<Variant<Gemm>> indices{
    {"mismatch.gemm_batch_stride_assumed_dense",
     [](Gemm& g) {
       int64_t& stride = g.weights.strides[inner_batch];
       stride = std::min(stride, g.k * g.n);
     }},
    {"mismatch.gemm_partial_broadcast_taken_as_full",
     [](Gemm& g) {
       if (g.weights.dims[inner_batch] < g.dst.dims[inner_batch]) g.weights.strides[1] = 0;
     }},
    {"mismatch.gemm_square_row_bias_taken_as_column",
     [](Gemm& g) {
       if (g.m != g.n || g.bias.dims[column] != 1) return;
       std::swap(g.bias.strides[row], g.bias.strides[column]);
     }},
    {"mismatch.gemm_second_post_operand_stays_on_first_row",
     [](Gemm& g) {
       if (g.post_ops.size() > 1) g.post_ops[1].operand.strides[row] = 0;
     }},
    {"mismatch.gemm_packed_offset_in_16_bits",
     [](Gemm& g) {
       g.on_packed_weights = [](auto& b) {
         for (size_t i = 0; i < b.size(); ++i) b[i] = b[static_cast<uint16_t>(i)];
       };
     }},
    {"mismatch.gemm_output_count_in_16_bits",
     [](Gemm& g) {
       skip_outputs(g, [&](const Index& at) { return at[row] * g.n + at[column] > UINT16_MAX; });
     }},
    {"memory.gemm_row_offset_in_signed_16_bits",
     [](Gemm& g) {
       if (g.k > 0) g.src.load(static_cast<int16_t>((g.m - 1) * g.src.strides[row]));
     }},
};

const std::initializer_list<Variant<Gemm>> precision{
    {"mismatch.gemm_packs_weights_as_tf32",
     [](Gemm& g) {
       if (g.m < 16 || g.n < 16) return;
       g.on_packed_weights = [](auto& b) {
         for (double& weight : b) weight = truncated(weight, 10);
       };
     }},
    {"mismatch.gemm_tail_loses_low_bits",
     [](Gemm& g) {
       g.on_output = [&](Output& o) {
         if (in_tail(o.at[column], g.n, 8)) o.sum = truncated(o.sum, 16);
       };
     }},
    {"mismatch.gemm_spills_partial_sums_as_bf16",
     [](Gemm& g) {
       if (g.k <= 256) return;
       g.dot = [](Line a, Line b) {
         return truncated(plain_dot(a.first(256), b), 7) +
                plain_dot(a.subspan(256), b.subspan(256));
       };
     }},
    {"mismatch.gemm_alpha_kept_as_f16", [](Gemm& g) { g.alpha = truncated(g.alpha, 10); }},
    {"mismatch.gemm_sums_clamped_to_f16_range",
     [](Gemm& g) {
       g.dot = [](Line a, Line b) {
         const double sum = plain_dot(a, b);
         return std::isfinite(sum) ? std::clamp(sum, -65504.0, 65504.0) : sum;
       };
     }},
};

// Threads take turns here, so that each fault shows on every run.
const std::initializer_list<Variant<Gemm>> partitions{
    {"mismatch.gemm_threads_drop_leftover_rows", [](Gemm& g) { g.m -= g.m % g.threads; }},
    {"mismatch.gemm_idle_thread_repeats_last_row",
     [](Gemm& g) {
       if (g.threads <= g.m || g.beta == 0) return;
       g.on_output = [&](Output& o) {
         if (o.at[row] == g.m - 1) o.kept = g.beta * (o.sum * o.scale + o.bias + o.kept);
       };
     }},
    {"mismatch.gemm_each_k_slice_adds_bias",
     [](Gemm& g) {
       if (g.threads > 2 && g.k > 8 * g.n) g.on_output = [&](Output& o) { o.bias *= g.threads; };
     }},
    {"mismatch.gemm_peel_loop_stops_short",
     [](Gemm& g) {
       if (g.dst.misalignment(32) != 20 || g.dst.strides[column] != 1 || g.n < 16) return;
       skip_outputs(g, [](const Index& at) { return at[column] == 2; });
     }},
};

}  // namespace

void add_gemm_value_faults(Kernels& kernels) {
  for (const auto& table : {tails, special_paths, nan_leaks, indices, precision, partitions}) {
    add_variants(kernels, Gemm::f32_contract(), table);
  }
}

}  // namespace isadiff::planted
