// Gemm kernels whose sums start from the result of a checked call. Kernels whose names begin with
// correct_ must pass; the others must fail.
#include <pthread.h>

#include <algorithm>
#include <bit>

#include "isadiff/plugin.hpp"
#include "undefined_state_functions.hpp"

namespace {

using isadiff::plugin::Call;
using isadiff::plugin::Kernel;

template <class Source, class Weight, class Sum>
void multiply(const Call& call, uint32_t initial_bits) {
  const int64_t m = call.size("m");
  const int64_t n = call.size("n");
  const int64_t k = call.size("k");
  const Source* src = call.data<Source>("src");
  const Weight* weights = call.data<Weight>("weights");
  Sum* dst = call.data<Sum>("dst");
  for (int64_t index = 0; index < m * n; ++index) {
    double sum = 0;
    for (int64_t term = 0; term < k; ++term)
      sum += static_cast<double>(src[index / n * k + term]) * weights[term * n + index % n];
    dst[index] = static_cast<Sum>(sum + std::bit_cast<Sum>(initial_bits));
  }
}

void add_kernel(std::vector<Kernel>& kernels, const char* name, const char* tier,
                const std::function<uint32_t(const Call&)>& get_initial_bits) {
  const auto run = [=](const Call& call) {
    const uint32_t initial_bits = get_initial_bits(call);
    if (call.tensor("src").dtype == ISADIFF_F32)
      return multiply<float, float, float>(call, initial_bits);
    multiply<uint8_t, int8_t, int32_t>(call, initial_bits);
  };
  kernels.push_back({name, "gemm", tier, "", "", {"f32 u8s8s32", "", "", "m<=8 n<=8 k<=32"}, run});
}

uint32_t call_with_signature(const Call& call, InitialValue* function) {
  return call.checked(function, 0, 0, 0.F, 0, 0, 0, 0, 0, 0, 0, 0);
}

// As a C plugin does, or one that was built with the first plugin.hpp.
template <InitialValue* Function>
uint32_t call_without_signature(const Call& call) {
  auto* services = const_cast<isadiff_call*>(call.operator->());
  const auto function = reinterpret_cast<isadiff_function>(Function);
  return reinterpret_cast<InitialValue*>(services->checked(services, function))(0, 0, 0.F, 0, 0, 0,
                                                                                0, 0, 0, 0, 0);
}

uint32_t call_on_small_stack(const Call& call) {
  const auto run_thread = [](void* argument) -> void* {
    call_with_signature(*static_cast<const Call*>(argument), correct_narrow_arguments);
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
  pthread_t thread;
  if (pthread_create(&thread, &attributes, run_thread, const_cast<Call*>(&call)) != 0) return 1;
  return pthread_join(thread, nullptr);
}

struct Triple {
  int64_t first, second, third;
};
Triple make_triple(int first, float second) { return {first, static_cast<int64_t>(second), 3}; }

uint32_t return_struct(const Call& call) {
  const Triple triple = call.checked(make_triple, 1, 2.F);
  return triple.first + triple.second - triple.third;
}

long double negate(int value) { return -value; }

template <class... Numbers>
double add_weighted(Numbers... numbers) {
  double sum = 0;
  ((sum = 2 * sum + numbers), ...);
  return sum;
}

// More integers and floats than there are argument registers for either.
uint32_t pass_mixed_arguments(const Call& call) {
  const auto compare = [&](auto... numbers) {
    return call.checked(add_weighted<decltype(numbers)...>, numbers...) != add_weighted(numbers...);
  };
  return compare(int8_t{-1}, 1.F, true, 2.0, int16_t{-3}, 3.F, -4L, 4.F, 5U, 5.F, 6, 6.F, 7, 7.0, 8,
                 8.F, uint8_t{200}, 9.F, -10L, 10.1, int16_t{-11});
}

#ifdef __x86_64__
using Floats = float __attribute__((vector_size(32)));

[[gnu::target("avx")]] Floats add_one(Floats values) { return values + 1; }

// The trampoline is called directly, since plugin.hpp is not compiled for AVX here.
[[gnu::target("avx")]] uint32_t pass_wide_vector(const Call& call) {
  auto* services = const_cast<isadiff_call*>(call.operator->());
  const auto function = reinterpret_cast<isadiff_function>(add_one);
  const Floats sums = reinterpret_cast<Floats (*)(Floats)>(services->checked(services, function))(
      Floats{1, 2, 3, 4, 5, 6, 7, 8});
  return sums[0] != 2 || sums[7] != 9;
}
#endif

std::vector<Kernel> make_kernels() {
  std::vector<Kernel> kernels;
#define ADD_KERNEL(name, tier, assembly) \
  add_kernel(kernels, #name, tier,       \
             [](const Call& call) { return call_with_signature(call, name); });
  INITIAL_VALUE_FUNCTIONS(ADD_KERNEL)
  const char* base_tier = kernels[0].tier == "neon" ? "neon" : "scalar";
  const auto add = [&](const char* name, uint32_t (*get_initial_bits)(const Call&)) {
    add_kernel(kernels, name, base_tier, get_initial_bits);
  };
  add("correct_untyped", call_without_signature<correct_narrow_arguments>);
  add("correct_on_small_stack", call_on_small_stack);
  add("correct_struct_result", return_struct);
  add("correct_long_double",
      [](const Call& call) -> uint32_t { return call.checked(negate, 1) != -1; });
  add("correct_mixed_arguments", pass_mixed_arguments);
  add("untyped_argument_vector", call_without_signature<unused_argument_vector>);
  add("untyped_scratch_vector", call_without_signature<scratch_vector>);
  add("untyped_stack", call_without_signature<near_stack>);
#ifdef __x86_64__
  add("abi_untyped_missing_emms", call_without_signature<abi_missing_emms>);
  add("abi_untyped_x87_value_left", call_without_signature<abi_x87_value_left>);
  add_kernel(kernels, "untyped_upper_lanes", "avx", call_without_signature<upper_lanes>);
  add_kernel(kernels, "correct_wide_vector", "avx", pass_wide_vector);
  // Without a signature, the state is checked as `run` returns; libc functions would clean it.
  add_kernel(kernels, "correct_untyped_without_vzeroupper", "avx", [](const Call&) { return 0U; });
  kernels.back().run = [multiply_first = kernels.back().run](const Call& call) {
    multiply_first(call);
    call_without_signature<correct_without_vzeroupper>(call);
  };
#endif
  return kernels;
}

}  // namespace

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(make_kernels());
  return plugin.get();
}
