// Times a runner's requests from outside, so that a busy or suspended machine causes no time-out.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <cstdint>

#include "posix.hpp"

namespace isadiff::worker {

class Stopwatch {
 public:
  // How often seconds_on should be called, at least.
  static constexpr int tick_milliseconds = 20;

  explicit Stopwatch(pid_t runner) : runner_(runner) {}

  // The time charged to `request` since it was first seen. While the runner sleeps, that is wall
  // time. While it computes it is CPU time, but no more than wall time and no less than a quarter.
  double seconds_on(uint64_t request) {
    const double wall = posix::seconds(CLOCK_MONOTONIC);
    if (wall - wall_ < tick / 2) return request == request_ ? charged_ : 0;
    clockid_t clock{};
    const double cpu = clock_getcpuclockid(runner_, &clock) == 0 ? posix::seconds(clock) : cpu_;
    const double elapsed = std::min(wall - wall_, 4 * tick);
    charged_ += cpu == cpu_ ? elapsed : std::clamp(cpu - cpu_, elapsed / 4, elapsed);
    if (request != request_) charged_ = 0;
    request_ = request;
    wall_ = wall;
    cpu_ = cpu;
    return charged_;
  }

  // True about once a second.
  bool heartbeat_is_due() {
    if (wall_ < heartbeat_ + 1) return false;
    heartbeat_ = wall_;
    return true;
  }

 private:
  static constexpr double tick = tick_milliseconds / 1e3;

  pid_t runner_;
  uint64_t request_ = ~uint64_t{0};
  double wall_ = posix::seconds(CLOCK_MONOTONIC);
  double heartbeat_ = wall_;
  double cpu_ = 0;
  double charged_ = 0;
};

}  // namespace isadiff::worker
