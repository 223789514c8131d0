// The target `blis[:LIB]`: each sub-configuration of a multi-architecture build.
#include <cstdlib>

#include "library.hpp"

namespace isadiff::blas {
namespace {

constexpr Family families[]{
    {"scalar", "generic"},
#ifdef __x86_64__
    {"sse41", "penryn"},     {"avx", "sandybridge"}, {"avx", "bulldozer"},   {"avx2", "piledriver"},
    {"avx2", "steamroller"}, {"avx2", "excavator"},  {"avx2", "haswell"},    {"avx2", "zen"},
    {"avx2", "zen2"},        {"avx2", "zen3"},       {"avx512_core", "skx"},
#else
    {"neon", "cortexa53"}, {"neon", "cortexa57"}, {"neon", "thunderx2"},
    {"neon", "firestorm"}, {"sve", "armsve"},
#endif
};

// With m == 1 or n == 1, BLIS calls gemv, whose reference axpyv kernel skips a zero factor by
// design. The product of that zero with a NaN or an infinity is then 0, not NaN.
constexpr const char* limits = "not(m==1,nan) not(m==1,infinity) not(n==1,nan) not(n==1,infinity)";

std::vector<plugin::Kernel> kernels() {
  // BLIS spins at its barriers: with more threads than free cores, a small call can take a second.
  const Threading threading{"threads_on_request", "bli_thread_set_num_threads"};
  std::vector<plugin::Kernel> rows;
  for (const Family& family : families) {
    add_kernels(rows, family, "BLIS_NUM_THREADS=1 OMP_WAIT_POLICY=passive", threading, limits);
  }
  return rows;
}

std::string name_of(int number) { return function<const char*(int)>("bli_arch_string")(number); }

// BLIS 0.9 takes a family by its number, which varies by version. "generic" has the last.
int number_of(const std::string& family) {
  for (int number = 0;; ++number) {
    if (name_of(number) == family) return number;
    if (name_of(number) == "generic") throw plugin::Unsupported("this BLIS has no " + family);
  }
}

std::string start(const std::string& file, const std::string&, const std::string& family) {
  load(file.empty() ? "libblis.so.4" : file);
  // It is read at the first call, not as the library loads.
  setenv("BLIS_ARCH_TYPE", std::to_string(number_of(family)).c_str(), 1);
  require_runnable(family);
  function<void()>("bli_init")();
  const std::string chosen = name_of(function<int()>("bli_arch_query_id")());
  if (chosen != family) {
    throw plugin::Unsupported("this build runs " + chosen + " when asked for " + family);
  }
  return std::string("BLIS ") + function<const char*()>("bli_info_get_version_str")();
}

}  // namespace
}  // namespace isadiff::blas

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::blas::kernels(), isadiff::blas::start);
  return plugin.get();
}
