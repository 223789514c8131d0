// isadiff-worker runs the kernels of one plugin and tier, speaking wire.hpp on its standard
// streams.
#include <poll.h>
#include <pthread.h>
#include <sys/resource.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "cpu.hpp"
#include "descendants.hpp"
#include "loader.hpp"
#include "supervisor.hpp"

namespace isadiff::worker {
namespace {

using Settings = std::vector<std::string>;

Settings receive_settings() {
  constexpr const char* wrong_caller = "only isadiff of the same version can start this program";
  wire::Frame frame;
  if (isatty(STDIN_FILENO) || !posix::read_all(STDIN_FILENO, &frame, sizeof frame))
    throw std::runtime_error(wrong_caller);
  std::string payload(frame.is_intact() ? frame.size : 0, '\0');
  if (!posix::read_all(STDIN_FILENO, payload.data(), payload.size())) _exit(1);
  if (!frame.is_intact() || !frame.matches_payload(payload.data())) {
    // Exiting would not tell the harness, since a launcher's pipeline can keep the stream open.
    Link().send(wire::Kind::failed, "the launcher corrupted the stream to the worker");
    throw std::runtime_error(wrong_caller);
  }
  Settings settings;
  for (wire::Reader reader(payload); !reader.empty();) settings.emplace_back(reader.get_text());
  return settings;
}

// Takes "NAME=value NAME=value". Returns whether anything changed.
bool apply_environment(std::string assignments) {
  bool changed = false;
  char* rest = assignments.data();
  while (char* value = strsep(&rest, " ")) {
    const char* name = strsep(&value, "=");
    if (value == nullptr) continue;
    const char* before = std::getenv(name);
    changed |= before == nullptr || std::strcmp(before, value) != 0;
    setenv(name, value, 1);
  }
  return changed;
}

// The dynamic loader reads some variables, such as GLIBC_TUNABLES, before main. A launcher that
// passes its environment on never gets here, which matters: an emulator does not follow an exec.
void start_again(char* program, Settings& settings) {
  std::vector<char*> arguments{program};
  for (std::string& setting : settings) arguments.push_back(setting.data());
  arguments.push_back(nullptr);
  posix::check(execv(program, arguments.data()), "cannot start again");
}

// While a library loads, nobody watches the stream. The harness sends nothing then, so any event on
// it means that the harness has gone, and SIGIO ends this process even if the library hangs.
void die_with_harness(const Link& link, bool enable) {
  // The process group holds what the library has started, unless it is a launcher's.
  const auto die = [](int) { kill(getpgrp() == getpid() ? 0 : getpid(), SIGKILL); };
  std::signal(SIGIO, die);
  fcntl(link.input(), F_SETOWN, getpid());
  const int flags = fcntl(link.input(), F_GETFL);
  fcntl(link.input(), F_SETFL, enable ? flags | O_ASYNC : flags & ~O_ASYNC);
  if (pollfd input{link.input(), POLLIN, 0}; poll(&input, 1, 0) > 0) die(SIGIO);
}

std::string prepare(const isadiff_plugin& plugin, const Settings& settings) {
  const std::string& tier = settings[wire::tier];
  const auto start = [&] {
    return start_library(plugin, settings[wire::argument], tier, settings[wire::family]);
  };
  if (settings[wire::via] == wire::survey) {
    try {
      if (!tier.empty()) start();
    } catch (const std::runtime_error&) {
      // A library is loaded before it can find that this CPU lacks the tier.
      return list_loaded_files();
    }
    return list_loaded_files();
  }
  if (tier.empty()) return list_kernels(plugin);
  if (!cpu_has(tier)) throw TierLacking("the worker's CPU lacks " + tier);
  return start();
}

// Only a limit of 1 keeps Linux from piping core dumps to a collector. But qemu, which writes its
// own, heeds only 0.
void forbid_core_dumps(const std::string& via) {
  const rlim_t size = via == "native" ? 1 : 0;
  const rlimit limit{size, size};
  setrlimit(RLIMIT_CORE, &limit);
}

void serve(const Settings& settings) {
  static Link link;
  // A child that held the stream would hide this process's death from the harness.
  pthread_atfork(nullptr, nullptr, [] { link.close(); });
  const isadiff_plugin* plugin = nullptr;
  std::string ready;
  try {
    die_with_harness(link, true);
    plugin = &load_plugin(settings[wire::plugin]);
    ready = prepare(*plugin, settings);
    die_with_harness(link, false);
    posix::reserve_standard_streams();  // The library may have closed them.
  } catch (const TierLacking& reason) {
    link.send(wire::Kind::refused, reason.what());
    return;
  } catch (const std::exception& error) {
    link.send(wire::Kind::failed, error.what());
    return;
  }
  if (link.send(wire::Kind::ready, ready)) supervise(*plugin, settings[wire::via], link);
}

}  // namespace
}  // namespace isadiff::worker

int main(int count, char** arguments) try {
  using namespace isadiff;
  posix::reserve_standard_streams();
  std::setvbuf(stdout, nullptr, _IOLBF, 0);

  worker::Settings settings(arguments + 1, arguments + count);
  if (settings.size() != wire::setting_count) {
    settings = worker::receive_settings();
    if (worker::apply_environment(settings.at(wire::environment))) {
      worker::start_again(arguments[0], settings);
    }
  }
  worker::forbid_core_dumps(settings.at(wire::via));
  worker::adopt_orphans();
  worker::serve(settings);
  worker::end_descendants();
  // A library's destructors may hang or crash, and nothing needs them.
  _exit(0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "isadiff-worker: %s\n", error.what());
  _exit(2);
}
