#include "harness/launch/qemu.hpp"

#include "harness/process/parts.hpp"
#include "harness/worker/cpu.hpp"

namespace isadiff {
namespace {

// Where Debian's cross compiler keeps the C library that the AArch64 worker is linked with.
constexpr const char* arm_root = "/usr/aarch64-linux-gnu";

std::string_view model_of(Tier tier) {
  switch (tier) {
    case Tier::scalar:
      return host_is_arm ? "cortex-a53" : "qemu64";
    case Tier::sse41:
      return "Penryn,check=off";
    case Tier::avx:
      return "SandyBridge,check=off";
    case Tier::avx2:
      return "Haswell,check=off";
    case Tier::neon:
      return "cortex-a53";
    case Tier::neon_dotprod:
      return "neoverse-n1";
    case Tier::neon_i8mm:
      return "max,sve=off,pauth=off";
    case Tier::sve:
      return "max,sve256=on,pauth=off";
    default:
      return "";
  }
}

}  // namespace

bool qemu_emulates(Tier tier) { return !model_of(tier).empty(); }

std::string qemu_program(Tier tier) {
  return host_is_arm != is_foreign(tier) ? "qemu-aarch64" : "qemu-x86_64";
}

std::vector<std::string> qemu_command(Tier tier) {
  std::vector<std::string> words{qemu_program(tier), "-cpu", std::string(model_of(tier))};
  if (is_foreign(tier)) words.insert(words.end(), {"-L", arm_root});
  words.push_back(worker_program(tier));
  return words;
}

}  // namespace isadiff
