#include "harness/check/clock.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

#include "harness/process/connection.hpp"

namespace isadiff {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void catch_interrupts() {
  struct sigaction action{};
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  action.sa_handler = [](int) {
    signalled = true;
    abandon_workers();
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (signal != SIGHUP || inherited.sa_handler != SIG_IGN)
      sigaction(signal, &action, nullptr);  // nohup
  }
}

bool interrupted() { return signalled; }

}  // namespace isadiff
