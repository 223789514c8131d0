#include <malloc.h>

#include <csignal>
#include <vector>

#include "harness/cli/commands.hpp"
#include "harness/worker/posix.hpp"

// Runs before static initializers, some of which open descriptors.
[[gnu::constructor(101)]] static void prepare_standard_streams() {
  isadiff::posix::reserve_standard_streams();
}

int main(int argc, char** argv) {
  using namespace isadiff;
  // Keeps freed tensors in the heap: faulting their pages in again costs more than filling them.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  // A limit on the size of files then fails a write, as a full disk does, and does not kill us.
  std::signal(SIGXFSZ, SIG_IGN);

  const std::vector<Command> commands{
      {"run", "Generate cases and check them on every tier", declare_run},
      {"replay", "Check saved cases", declare_replay},
      {"shrink", "Reduce a failing case to a minimal one", declare_shrink},
      {"sweep", "Run one function on every input, on every tier", declare_sweep},
      {"explore", "Keep and mutate the cases that reach new code, and save a small set",
       declare_explore},
      {"list", "Show the targets, and how each tier would run here", declare_list},
      {"bench", "Check kernels, then time them on each native tier", declare_bench},
      {"merge", "Join the reports of shards, tiers and machines", declare_merge},
      {"diff", "Say what is new, fixed and changed between two reports", declare_diff},
      {"import", "Turn oneDNN verbose logs and benchdnn lines into cases", declare_import},
      {"export",
       "Write a case as a standalone program, a benchdnn line, .npy files or a bug report",
       declare_export},
      {"compare", "Compare two .npy or raw files", declare_compare},
      {"audit", "Tell which layers of an int8 model can overflow on CPUs without VNNI",
       declare_audit},
  };
  return run_command_line(commands, ISADIFF_VERSION, argc, argv);
}
