// The target `builtin`: kernels that are meant to pass.
#include "contractions.hpp"
#include "core/tiers.hpp"
#include "elementwise.hpp"

namespace isadiff::builtin {
namespace {

std::vector<plugin::Kernel> kernels() {
  std::vector<plugin::Kernel> rows;
  for (const Tier& tier : tiers()) {
    // A variant differs only in how it multiplies bytes.
    if (tier.variant.empty()) {
      add_rows(rows, {"f32", tier.name, tier.implementation, tier.f32, "f32", "f32"});
    }
    add_rows(rows, {"int8" + tier.variant, tier.name, tier.implementation, tier.exact_int8,
                    "u8s8* s8s8* u8u8*", "u8s8* s8s8*"});
  }
#ifdef __x86_64__
  add_elementwise_rows(rows);
#endif
  return rows;
}

}  // namespace
}  // namespace isadiff::builtin

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::builtin::kernels());
  return plugin.get();
}
