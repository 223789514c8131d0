// A gemm with a fault that only one shape shows.
#include <isadiff/plugin.hpp>

namespace {

void gemm(const isadiff::plugin::Call& call) {
  const int64_t m = call.size("m");
  const int64_t n = call.size("n");
  const int64_t k = call.size("k");
  const float* a = call.data<float>("src");
  const float* b = call.data<float>("weights");
  float* c = call.data<float>("dst");
  const int64_t depth = k == 1237 && n == 91 ? k - 1 : k;
  for (int64_t at = 0; at < m * n; ++at) {
    c[at] = 0;
    for (int64_t p = 0; p < depth; ++p) c[at] += a[at / n * k + p] * b[p * n + at % n];
  }
}

}  // namespace

extern "C" const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(
      {{.name = "needle", .op = "gemm", .tier = "scalar", .run = gemm}});
  return plugin.get();
}
