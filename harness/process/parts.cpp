#include "harness/process/parts.hpp"

#include "harness/worker/cpu.hpp"

namespace isadiff {

const std::filesystem::path& parts_folder() {
  static const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/isadiff";
  return folder;
}

bool is_foreign(Tier tier) { return tier != Tier::scalar && is_arm(tier) != host_is_arm; }

std::filesystem::path worker_program(Tier tier) {
  if (!is_foreign(tier)) return parts_folder() / "isadiff-worker";
  return parts_folder() / (is_arm(tier) ? "aarch64" : "x86_64") / "isadiff-worker";
}

}  // namespace isadiff
