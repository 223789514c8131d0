// The target `planted`: kernels with one fault each, which prove that the harness finds them.
#include "faults/faults.hpp"

const isadiff_plugin* isadiff_plugin_entry() {
  using namespace isadiff::planted;
  static const isadiff::plugin::Plugin plugin([] {
    Kernels kernels;
    add_gemm_value_faults(kernels);
    add_gemm_process_faults(kernels);
    add_conv_faults(kernels);
    add_int8_faults(kernels);
    add_large_size_faults(kernels);
    return kernels;
  }());
  return plugin.get();
}
