// The target `misleading_faults`: kernels whose failures are easy to describe wrongly.
#include <algorithm>
#include <cmath>
#include <isadiff/plugin.hpp>
#include <random>

namespace {

using isadiff::plugin::Call;

template <class Src, class Weights, class Store>
void multiply(const Call& call, const Store& store) {
  const int64_t n = call.size("n");
  const int64_t k = call.size("k");
  const Src* src = call.data<Src>("src");
  const Weights* weights = call.data<Weights>("weights");
  for (int64_t index = 0; index < call.size("m") * n; ++index) {
    double sum = 0;
    for (int64_t depth = 0; depth < k; ++depth)
      sum += static_cast<double>(src[index / n * k + depth]) * weights[depth * n + index % n];
    store(index, sum);
  }
}

void multiply_floats(const Call& call) {
  multiply<float, float>(call,
                         [&](int64_t index, double sum) { call.data<float>("dst")[index] = sum; });
}

template <int failure_percent>
void fail_intermittently(const Call& call) {
  multiply_floats(call);
  if (call.size("n") % 4 == 3 && std::random_device()() % 100 < failure_percent)
    *call.data<float>("dst") = 12345;
}

void fail_with_sizes_in_message(const Call& call) {
  if (call.size("k") % 4 == 2) {
    throw std::runtime_error("no tile for " + std::to_string(call.size("m")) + "x" +
                             std::to_string(call.size("n")) +
                             " with k=" + std::to_string(call.size("k")));
  }
  multiply_floats(call);
}

void round_with_wrong_constant(const Call& call) {
  const double scale = call.find("dst_scales") ? *call.data<float>("dst_scales") : 1;
  multiply<int8_t, int8_t>(call, [&](int64_t index, double sum) {
    call.data<int8_t>("dst")[index] = std::clamp(std::floor(sum / scale + 0.75), -128.0, 127.0);
  });
}

void write_zeros(const Call& call) {
  std::fill_n(call.data<float>("dst"), call.size("m") * call.size("n"), 0.0F);
}

}  // namespace

const isadiff_plugin* isadiff_plugin_entry() {
  const isadiff::plugin::Contract small{.limits = "m<=64 n<=64 k<=64"};
  static const isadiff::plugin::Plugin plugin({
      {.name = "intermittent",
       .op = "gemm",
       .tier = "scalar",
       .contract = small,
       .run = fail_intermittently<70>},
      {.name = "intermittent",
       .op = "gemm",
       .tier = "scalar",
       .family = "rare",
       .contract = small,
       .run = fail_intermittently<40>},
      {.name = "numbers_in_error",
       .op = "gemm",
       .tier = "scalar",
       .contract = small,
       .run = fail_with_sizes_in_message},
      {.name = "wrong_rounding_constant",
       .op = "gemm",
       .tier = "scalar",
       .contract = {.types = "s8",
                    .options = "dst_scales",
                    .limits = "dst_scales.varies==none k<=64"},
       .run = round_with_wrong_constant},
      {.name = "writes_zeros",
       .op = "gemm",
       .tier = "scalar",
       .contract = {.options = "denormals"},
       .run = write_zeros},
  });
  return plugin.get();
}
