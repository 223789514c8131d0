// Faults of gemm and conv that need large sizes, or data that a narrow contract still allows.
#include <algorithm>
#include <bit>

#include "faults/faults.hpp"

namespace isadiff::planted {
namespace {

void write_zeros(Problem& problem) {
  problem.dot = [](Line, Line) { return 0.0; };
}

// Drops the low 13 mantissa bits of both factors, as tf32 does.
double compute_tf32_dot(Line a, Line b) {
  const auto truncate = [](float value) {
    return std::bit_cast<float>(std::bit_cast<uint32_t>(value) & ~0U << 13);
  };
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += static_cast<double>(truncate(a[i])) * truncate(b[i]);
  return sum;
}

int64_t count_pixels(const Conv& c) {
  return c.dst.dims[depth] * c.dst.dims[height] * c.dst.dims[width];
}

const std::initializer_list<Variant<Gemm>> large_gemm_faults{
    {"mismatch.gemm_large_dims_give_zeros",
     [](Gemm& g) {
       if (std::min({g.m, g.n, g.k}) >= 256) write_zeros(g);
     }},
    {"mismatch.gemm_large_k_drops_13_bits",
     [](Gemm& g) {
       if (g.k >= 4096) g.dot = compute_tf32_dot;
     }},
    {"mismatch.gemm_large_dst_lacks_its_corner_tile",
     [](Gemm& g) {
       if (g.m <= 1024 || g.n <= 1024) return;
       skip_outputs(g, [&](const Index& at) {
         return in_tail(at[row], g.m, 8) && in_tail(at[column], g.n, 16);
       });
     }},
};

const std::initializer_list<Variant<Gemm>> large_int8_gemm_faults{
    {"mismatch.gemm_int8_large_k_drops_its_last_block",
     [](Gemm& g) {
       if (g.k > 8192 && g.m > 32 && g.n > 32) g.k = 8192;
     }},
};

const std::initializer_list<Variant<Conv>> large_conv_faults{
    {"mismatch.conv_large_dims_give_zeros",
     [](Conv& c) {
       if (std::min({c.ic, c.oc, count_pixels(c)}) > 512) write_zeros(c);
     }},
    {"mismatch.conv_large_ic_drops_13_bits",
     [](Conv& c) {
       if (c.ic >= 4096) c.dot = compute_tf32_dot;
     }},
};

}  // namespace

void add_large_size_faults(Kernels& kernels) {
  add_variants(kernels, Gemm::f32_contract(), large_gemm_faults);
  add_variants(kernels, Gemm::int8_contract(), large_int8_gemm_faults);
  add_variants(kernels, Conv::f32_contract(), large_conv_faults);
  add_variants<Gemm>(kernels, {.types = "u8s8s32", .limits = "weights%2==0"},
                     {{"mismatch.gemm_zeros_for_even_weights", [](Gemm& g) { write_zeros(g); }}});
}

}  // namespace isadiff::planted
