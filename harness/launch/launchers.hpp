// Decides how each tier runs on this host, and starts workers that way.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cases/result.hpp"
#include "harness/launch/worker.hpp"

namespace isadiff {

struct Route {
  std::string via;      // "native", "qemu", "bochs" or the user's command; "" if nothing can.
  std::string advice;   // If nothing can: what to install or pass.
  double slowdown = 1;  // Roughly, of kernels against native.
};

// Thread-safe. It outlives its workers, and holds what they share, such as a Bochs guest.
class Launchers {
 public:
  // Each choice is a value of --launcher: "qemu", "avx=qemu" or "amx=sde64 -spr --".
  explicit Launchers(const std::vector<std::string>& choices);
  ~Launchers();

  // The best launcher available, unless the user chose one. Starts nothing.
  Route route(Tier tier) const;

  // The worker starts its process when first used. Throws LaneUnavailable if there is no route.
  std::unique_ptr<Worker> start(const Target& target, const Lane& lane,
                                const std::shared_ptr<Exchange>& exchange = make_exchange());

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The model's name and its highest tier.
std::string describe_cpu();

}  // namespace isadiff
