// Two gemm kernels on the scalar tier: `correct`, and `configured`, which environment variables
// make inaccurate or make decline cases.
#include <cstdlib>
#include <cstring>

#include "isadiff/plugin.hpp"

namespace {

using isadiff::plugin::Call;

std::string get_variable(const char* name, const char* default_value) {
  const char* value = std::getenv(name);
  return value == nullptr ? default_value : value;
}

void multiply(const Call& call, float error) {
  const int64_t m = call.size("m");
  const int64_t n = call.size("n");
  const int64_t k = call.size("k");
  const float* src = call.data<float>("src");
  const float* weights = call.data<float>("weights");
  auto* dst = call.data<float>("dst");
  for (int64_t index = 0; index < m * n; ++index) {
    double sum = 0;
    for (int64_t term = 0; term < k; ++term)
      sum += double{src[index / n * k + term]} * weights[term * n + index % n];
    dst[index] = static_cast<float>(sum) + error;
  }
}

// DECLINE lists the conditions under which the kernel declines.
void run_configured(const Call& call) {
  const std::string conditions = get_variable("DECLINE", "");
  const int64_t size_sum = call.size("m") + call.size("n") + call.size("k");
  if (call.tensor("src").dtype != ISADIFF_F32 || call.tensor("weights").dtype != ISADIFF_F32 ||
      conditions == "always" || (conditions == "nearly_always" && size_sum % 41 != 0) ||
      (conditions == "odd_m" && call.size("m") % 2 == 1)) {
    throw isadiff::plugin::Unsupported("no code path");
  }
  multiply(call, std::stof(get_variable("ERROR", "0")));
}

}  // namespace

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin({
      {.name = "correct",
       .op = "gemm",
       .tier = "scalar",
       .contract = {.limits = "m<=32 n<=64 k<=64"},
       .run = [](const Call& call) { multiply(call, 0); }},
      {.name = "configured",
       .op = "gemm",
       .tier = "scalar",
       .contract = {.types = get_variable("TYPES", "f32"), .limits = "m<=64 n<=64 k<=64"},
       .run = run_configured},
  });
  return plugin.get();
}
