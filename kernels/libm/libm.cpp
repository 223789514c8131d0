// The target `libm`: glibc's f32 functions, with fused multiply-add (avx2) and without (scalar).
#include <gnu/libc-version.h>

#include <algorithm>
#include <cmath>
#include <isadiff/plugin.hpp>
#include <map>

extern "C" int glibc_uses_fma();

namespace isadiff::libm {
namespace {

const std::map<std::string_view, float (*)(float)> functions{
    {"exp", expf}, {"log", logf}, {"sqrt", sqrtf}, {"tanh", tanhf}};

void run_eltwise(const plugin::Call& call) {
  const std::string_view name = call.choice("function");
  call.set_implementation((std::string(name) + "f").c_str());
  const float* src = call.data<float>("src");
  const size_t count = call.tensor("src").bytes / sizeof(float);
  std::transform(src, src + count, call.data<float>("dst"), functions.at(name));
}

plugin::Kernel row(const char* tier, const char* environment) {
  return {.name = "eltwise",
          .op = "eltwise",
          .tier = tier,
          .environment = environment,
          .contract = {.options = "nan infinity denormals empty in_place",
                       .limits = "function==exp|log|sqrt|tanh"},
          .run = run_eltwise};
}

std::string start(const std::string& /*argument*/, const std::string& tier,
                  const std::string& /*family*/) {
  const std::string name = std::string("glibc ") + gnu_get_libc_version();
  const bool fma = glibc_uses_fma() != 0;
  if (fma != (tier == "avx2"))
    throw plugin::Unsupported(name + (fma ? " uses" : " does not use") + " FMA here");
  return name + (fma ? " with FMA" : " without FMA");
}

}  // namespace
}  // namespace isadiff::libm

const isadiff_plugin* isadiff_plugin_entry() {
  using namespace isadiff::libm;
  static const isadiff::plugin::Plugin plugin(
      {row("scalar", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4"), row("avx2", "")}, start);
  return plugin.get();
}
