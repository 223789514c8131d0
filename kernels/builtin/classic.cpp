// The target `classic`: int8 as most libraries do it, with a 16-bit intermediate on older tiers.
#include "contractions.hpp"
#include "core/tiers.hpp"

namespace isadiff::builtin {
namespace {

std::vector<plugin::Kernel> kernels() {
  std::vector<plugin::Kernel> rows;
  for (const Tier& tier : tiers()) {
    if (!tier.variant.empty()) continue;
    const auto add = [&](const char* name, const TileKernel& kernel, const char* types) {
      add_rows(rows, {name, tier.name, tier.implementation, kernel, types, types});
    };
    // NEON has no product of mixed signs, so there libraries widen u8 first and lose nothing.
    add("u8s8", tier.name == "neon" ? tier.exact_int8 : tier.classic_int8, "u8s8*");
    add("s8s8", tier.classic_int8, "s8s8*");
  }
  return rows;
}

}  // namespace
}  // namespace isadiff::builtin

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::builtin::kernels());
  return plugin.get();
}
