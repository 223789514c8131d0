// The target `openblas[:LIB]`: each kernel family of a DYNAMIC_ARCH build.
#include <strings.h>

#include "library.hpp"

namespace isadiff::blas {
namespace {

// Families for SSE3 and SSSE3 count as sse41, the lowest tier that has those.
constexpr Family families[]{
#ifdef __x86_64__
    {"sse41", "prescott"},
    {"sse41", "core2"},
    {"sse41", "penryn"},
    {"sse41", "dunnington"},
    {"sse41", "nehalem"},
    {"sse41", "atom"},
    {"sse41", "nano"},
    {"sse41", "opteron"},
    {"sse41", "barcelona"},
    {"sse41", "bobcat"},
    {"avx", "sandybridge"},
    {"avx", "bulldozer"},
    {"avx", "piledriver"},
    {"avx", "steamroller"},
    {"avx2", "excavator"},
    {"avx2", "haswell"},
    {"avx2", "zen"},
    {"avx512_core", "skylakex"},
    {"avx512_core_bf16", "cooperlake"},
#else
    {"neon", "armv8"},     {"neon", "cortexa53"},    {"neon", "cortexa57"},
    {"neon", "thunderx"},  {"neon", "thunderx2t99"}, {"neon_dotprod", "neoversen1"},
    {"sve", "neoversev1"},
#endif
};

std::vector<plugin::Kernel> kernels() {
  // No thread may start before the worker forks, and idle ones should sleep at once.
  const std::string environment = "OPENBLAS_NUM_THREADS=1 OPENBLAS_THREAD_TIMEOUT=4";
  std::vector<plugin::Kernel> rows;
  for (const Family& family : families) {
    add_kernels(rows, family, environment + " OPENBLAS_CORETYPE=" + family.name,
                {"threads", "openblas_set_num_threads"});
  }
  return rows;
}

std::string start(const std::string& file, const std::string&, const std::string& family) {
  load(file.empty() ? "libopenblas.so.0" : file);
  // A family that the build lacks silently becomes another.
  const std::string chosen = function<const char*()>("openblas_get_corename")();
  if (strcasecmp(chosen.c_str(), family.c_str()) != 0) {
    throw plugin::Unsupported("this build runs " + chosen + " when asked for " + family);
  }
  require_runnable(family);
  // "OpenBLAS 0.3.21 DYNAMIC_ARCH ..."
  const std::string config = function<const char*()>("openblas_get_config")();
  return config.substr(0, config.find(' ', config.find(' ') + 1));
}

}  // namespace
}  // namespace isadiff::blas

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::blas::kernels(), isadiff::blas::start);
  return plugin.get();
}
