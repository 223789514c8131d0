// Faults of an f32 gemm that one call's values do not show: memory, state, the ABI, and no return.
#include <algorithm>
#include <cfenv>
#include <cstdlib>
#include <map>

#include "faults/faults.hpp"

namespace isadiff::planted {
namespace {

const std::initializer_list<Variant<Gemm>> stray_accesses{
    {"memory.gemm_loads_whole_vector_of_weights",
     [](Gemm& g) {
       if (g.k == 0 || g.weights.strides[column] != 1) return;
       load_vector(g.weights, last_vector(g.weights, column, 8), 8);
     }},
    {"memory.gemm_reads_past_bias",
     [](Gemm& g) {
       if (g.bias.dims[column] % 4 == 3) load_vector(g.bias, last_vector(g.bias, column, 4), 4);
     }},
    {"memory.gemm_last_vector_backs_up_before_src",
     [](Gemm& g) {
       if (g.k > 4 && g.k < 8 && g.src.strides[column] == 1) g.src.load(g.k - 8);
     }},
    {"memory.gemm_preloads_row_after_last",
     [](Gemm& g) {
       if (g.m % 4 != 3 || !padded(g.src) || !transposed(g.weights)) return;
       Index next = last_of(g.src);
       ++next[row];
       g.src.get(next);
     }},
    {"memory.gemm_last_row_read_one_too_far",
     [](Gemm& g) {
       if (g.k == 0 || g.m % 4 != 1) return;
       g.on_output = [&](Output& o) {
         if (o.at == last_of(g.dst)) o.kept = g.src.load(g.src.offset(last_of(g.src)) + 1);
       };
     }},
    {"memory.gemm_blends_tail_past_dst",
     [](Gemm& g) {
       if (g.n % 8 != 6 || g.beta == 0 || g.dst.strides[column] != 1) return;
       const int64_t past = g.dst.offset(last_of(g.dst)) + 1;
       g.dst.store(past, g.dst.load(past));
     }},
    {"memory.gemm_writes_past_dst",
     [](Gemm& g) {
       if (g.n % 16 == 9 && g.m % 2 == 1) g.dst.store(g.dst.offset(last_of(g.dst)) + 1, 0);
     }},
    {"memory.gemm_clears_gap_between_rows",
     [](Gemm& g) {
       if (g.beta == 0 && g.post_ops.empty() && padded(g.dst)) g.dst.store(g.n, 0);
     }},
    {"memory.gemm_scratch_not_rounded_up",
     [](Gemm& g) {
       if (g.m < 32) return;
       std::fill_n(g.call.allocate<float>("panel", g.n), (g.n + 3) / 4 * 4, 0);
     }},
    {"memory.gemm_scales_src_in_place",
     [](Gemm& g) {
       if (g.m != 1 || g.k == 0 || g.alpha == 1) return;
       g.on_output = [&](Output& o) {
         if (o.at == last_of(g.dst)) g.src.store(0, g.alpha * g.src.load(0));
       };
     }},
};

const std::initializer_list<Variant<Gemm>> stale_state{
    {"mismatch.gemm_caches_weights_by_address",
     [](Gemm& g) {
       if (g.weights.count() != g.k * g.n) return;
       g.on_packed_weights = [&](auto& b) {
         static std::tuple<void*, Index, Index> key;
         static std::vector<double> cached;
         const std::tuple now{g.weights.data, g.weights.dims, g.weights.strides};
         if (std::exchange(key, now) == now) b = cached;
         cached = b;
       };
     }},
    {"mismatch.gemm_cache_key_omits_beta",
     [](Gemm& g) {
       static std::map<std::array<int64_t, 3>, double> compiled;
       if (g.m < 8 || g.n < 8) return;
       g.beta = compiled.try_emplace({g.m, g.n, g.k}, g.beta).first->second;
     }},
    {"mismatch.gemm_keeps_bias_of_last_call",
     [](Gemm& g) {
       static double last_bias = 0;
       if (g.bias) last_bias = g.bias.load(0);
       if (!g.bias && g.n == 1) g.on_output = [](Output& o) { o.bias = last_bias; };
     }},
};

// Sums in f32, starting at `first` and wrapping around.
void rotate_sums(Gemm& g, int64_t first) {
  g.dot = [=](Line a, Line b) {
    float sum = 0;
    for (size_t i = 0; i < a.size(); ++i) {
      const size_t at = (first + i) % a.size();
      sum += a[at] * b[at];
    }
    return sum;
  };
}

// Right, unless `--stable` asks for the same bits.
const std::initializer_list<Variant<Gemm>> unstable_orders{
    {"unstable.gemm_order_follows_call_count",
     [](Gemm& g) {
       static int64_t calls = 0;
       rotate_sums(g, calls++);
     }},
    {"unstable.gemm_order_follows_threads", [](Gemm& g) { rotate_sums(g, g.k / g.threads); }},
    {"unstable.gemm_order_follows_alignment",
     [](Gemm& g) { rotate_sums(g, g.src.misalignment(32) / 4); }},
    {"unstable.gemm_order_follows_row_count", [](Gemm& g) { rotate_sums(g, g.m < 4 ? 0 : 1); }},
};

const std::initializer_list<Variant<Gemm>> no_return{
    {"timeout.gemm_unrolled_loop_steps_over_its_end",
     [](Gemm& g) {
       if (g.k % 4 != 2 || !transposed(g.src)) return;
       for (volatile uint64_t left = g.k; left != 0;) left = left - 4;
     }},
    {"timeout.gemm_waits_for_what_an_earlier_call_took",
     [](Gemm& g) {
       static volatile bool taken = false;
       while (taken && g.k > 8) continue;
       taken = g.k == 1 && g.n > 8;
     }},
    {"crash.gemm_exits_on_wide_leading_dimension",
     [](Gemm& g) {
       if (g.k == 1 && padded(g.dst)) std::exit(0);
     }},
    {"crash.gemm_asserts_on_idle_threads",
     [](Gemm& g) {
       if (g.threads > g.m * g.n) std::abort();
     }},
    {"error.gemm_accepts_and_then_fails",
     [](Gemm& g) {
       if (g.dst.dims[inner_batch] > 1 && transposed(g.dst)) throw std::runtime_error("no kernel");
     }},
    {"abi.gemm_leaves_rounding_mode",
     [](Gemm& g) {
       if (g.n % 8 == 1 && g.bias) std::fesetround(FE_TOWARDZERO);
     }},
};

#ifdef __x86_64__
[[gnu::naked]] void clobber_r12() { asm("xor %r12d, %r12d; ret"); }
[[gnu::naked]] void swap_saved_registers() { asm("push %rbx; push %rbp; pop %rbx; pop %rbp; ret"); }
[[gnu::naked]] void pop_too_much() { asm("ret $16"); }
[[gnu::naked]] void leave_flush_to_zero() {
  asm("stmxcsr -4(%rsp); orl $0x8000, -4(%rsp); ldmxcsr -4(%rsp); ret");
}
[[gnu::naked]] void load_aligned(const void* /*address*/) { asm("movaps (%rdi), %xmm0; ret"); }

const std::initializer_list<Variant<Gemm>> assembly{
    {"abi.gemm_tail_clobbers_r12",
     [](Gemm& g) {
       if (g.m % 6 == 4 && g.k > 16) g.call.checked(clobber_r12);
     }},
    {"abi.gemm_restores_registers_in_wrong_order",
     [](Gemm& g) {
       if (g.k == 0) g.call.checked(swap_saved_registers);
     }},
    {"abi.gemm_unbalances_stack",
     [](Gemm& g) {
       if (g.alpha == 0) g.call.checked(pop_too_much);
     }},
    {"abi.gemm_leaves_flush_to_zero",
     [](Gemm& g) {
       if (g.k > 128) g.call.checked(leave_flush_to_zero);
     }},
    {"crash.gemm_assumes_aligned_weights",
     [](Gemm& g) {
       if (g.k > 0 && g.n % 4 == 0 && g.weights.strides[column] == 1) load_aligned(g.weights.data);
     }},
};
#endif

}  // namespace

void add_gemm_process_faults(Kernels& kernels) {
  for (const auto& table : {stray_accesses, stale_state, unstable_orders, no_return}) {
    add_variants(kernels, Gemm::f32_contract(), table);
  }
#ifdef __x86_64__
  add_variants(kernels, Gemm::f32_contract(), assembly);
#endif
}

}  // namespace isadiff::planted
