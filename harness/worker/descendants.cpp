#include "descendants.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <string>

namespace isadiff::worker {
namespace {

// Or 0, if there is none.
pid_t first_child() {
  pid_t child = 0;
  std::ifstream("/proc/self/task/" + std::to_string(getpid()) + "/children") >> child;
  return child;
}

}  // namespace

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

// Each child that ends leaves its own children to us.
void end_descendants() {
  for (pid_t child = first_child(); child > 0; child = first_child()) {
    if (kill(child, SIGKILL) != 0 || waitpid(child, nullptr, 0) != child) return;
  }
}

}  // namespace isadiff::worker
