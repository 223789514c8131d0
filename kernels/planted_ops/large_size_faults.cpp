#include "large_size_faults.hpp"

#include <bit>

#include "pool.hpp"
#include "rnn.hpp"

namespace isadiff::planted {
namespace {

constexpr uint32_t mask_of_15_bits = ~0U << 9;

float truncate_to_15_bits(float x) {
  return std::bit_cast<float>(std::bit_cast<uint32_t>(x) & mask_of_15_bits);
}

bool has_large_rows_and_columns(const Operand& operand) {
  return operand.dims.back() > 1024 && operand.count() / operand.dims.back() > 1024;
}

}  // namespace

void add_large_size_op_faults(std::vector<plugin::Kernel>& kernels) {
  add_variants<Softmax>(kernels, Softmax::contract(),
                        {{"mismatch.softmax_large_sum_has_15_bits", [](Softmax& s) {
                            if (s.dst.dims[s.axis] < 4096) return;
                            s.sum = [sum = s.sum](const Row& x, float top) {
                              return truncate_to_15_bits(sum(x, top));
                            };
                          }}});
  add_variants<Layernorm>(kernels, Layernorm::contract(),
                          {{"mismatch.layernorm_large_rows_divide_by_n_minus_1", [](Layernorm& l) {
                              const float n = l.dst.dims.back();
                              if (n < 4096 || !l.centred) return;
                              l.factor = [n, factor = l.factor](float variance) {
                                return factor(variance * n / (n - 1));
                              };
                            }}});
  add_variants<Pool>(kernels, Pool::contract(),
                     {{"mismatch.pool_large_windows_divide_by_n_minus_1", [](Pool& p) {
                         p.average = [](const Row& x, float n) {
                           return sum_in_order(x) / (n >= 8192 ? n - 1 : n);
                         };
                       }}});
  add_variants<Rnn>(kernels, Rnn::contract(),
                    {{"mismatch.rnn_weights_of_large_sums_have_15_bits", [](Rnn& r) {
                        if (r.weights.dims[2] >= 4096) r.weight_mask = mask_of_15_bits;
                      }}});
  add_variants<Eltwise>(
      kernels, Eltwise::contract(),
      {{"mismatch.eltwise_skips_the_last_column_of_large_matrices", [](Eltwise& e) {
          if (has_large_rows_and_columns(e.dst)) --e.dst.dims.back();
        }}});
  add_variants<Reorder>(
      kernels, Reorder::contract(),
      {{"mismatch.reorder_skips_the_last_column_of_large_matrices", [](Reorder& r) {
          if (has_large_rows_and_columns(r.dst)) --r.dst.dims.back();
        }}});
}

}  // namespace isadiff::planted
