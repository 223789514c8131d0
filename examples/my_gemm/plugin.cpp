#include <isadiff/plugin.hpp>

#include "my_gemm.hpp"

static void run(const isadiff::plugin::Call& call) {
  call.checked(my_gemm_avx2, call.size("m"), call.size("n"), call.size("k"),
               call.data<float>("src"), call.data<float>("weights"), call.data<float>("dst"));
}

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin({{
      .name = "my_gemm",
      .op = "gemm",
      .tier = "avx2",
      .contract = {.types = "f32", .options = "nan infinity", .limits = "n%4==0"},
      .run = run,
  }});
  return plugin.get();
}
