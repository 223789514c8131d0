// The Bochs guest of a run, which all its lanes and jobs take turns in.
#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "cases/tier.hpp"
#include "harness/launch/bochs/boot_image.hpp"
#include "harness/process/connection.hpp"

namespace isadiff {

bool bochs_emulates(Tier tier);

// Returns a kernel's `environment` with a GLIBC_TUNABLES that keeps glibc from using XSAVEC. Bochs
// 2.7 stores the upper halves of ymm registers over that instruction's header, so that lazy symbol
// binding faults whenever they are nonzero.
std::string disable_xsavec(const std::string& environment);

// Thread-safe. It boots when first needed, and again if it fails.
class Guest {
 public:
  // Starts a worker, after copying in the files that it needs, at their paths on the host.
  // `native` is a lane of the same target that runs here, or else has no tier.
  std::unique_ptr<Connection> connect(const Settings& settings, const Settings& native);

 private:
  struct Boot;
  class GuestConnection;

  std::shared_ptr<Boot> running_boot();

  std::mutex booting_;
  std::shared_ptr<Boot> boot_;
  std::string boot_failure_;
};

}  // namespace isadiff
