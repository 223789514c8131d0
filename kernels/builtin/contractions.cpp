#include "contractions.hpp"

namespace isadiff::builtin {

void add_rows(std::vector<plugin::Kernel>& rows, const Contractions& contractions) {
  const auto add = [&](const std::string& op, const std::string& types, auto run) {
    if (types.empty()) return;
    rows.push_back(
        {.name = op + "_" + contractions.name,
         .op = op,
         .tier = contractions.tier,
         .contract = {.types = types,
                      .options = "* -grouped -post_ops -in_place -threads -implementations",
                      .layouts = "permuted strided"},
         .run = [contractions, run](const plugin::Call& call) {
           call.set_implementation(contractions.implementation.c_str());
           run(contractions.kernel, call);
         }});
  };
  add("gemm", contractions.gemm_types, run_gemm);
  add("conv", contractions.conv_types, run_conv);
}

}  // namespace isadiff::builtin
