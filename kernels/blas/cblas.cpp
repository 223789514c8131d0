// The target `cblas:LIB`. CBLAS has no way to choose a tier or a thread count, so the library's own
// choice runs, under the name of the tier that every host has.
#include "library.hpp"

namespace isadiff::blas {
namespace {

std::vector<plugin::Kernel> kernels() {
  std::vector<plugin::Kernel> rows;
  add_kernels(rows, {.tier = "scalar", .name = ""});
  return rows;
}

std::string start(const std::string& file, const std::string&, const std::string&) {
  if (file.empty()) throw plugin::Unsupported("name a library, as in --target cblas:libblas.so.3");
  load(file);
  return file;
}

}  // namespace
}  // namespace isadiff::blas

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::blas::kernels(), isadiff::blas::start);
  return plugin.get();
}
