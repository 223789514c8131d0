// The lanes and kernels that a command was asked to check, and how each can run here.
#pragma once

#include <deque>
#include <functional>

#include "harness/launch/launchers.hpp"

namespace isadiff {

// Empty lists stand for all, but no tiers means those that run natively.
struct Selection {
  std::vector<std::string> targets{};
  std::vector<std::string> tiers{};
  std::vector<std::string> kernels{};
  std::vector<std::string> ops{};
  std::vector<std::string> launchers{};
  std::vector<std::string> types{};  // Patterns. They choose cases, not kernels.
};

// One kernel on one lane.
struct Site {
  size_t lane;
  const Kernel* kernel;
  const Contract* contract;
};

struct Seat {
  Lane lane;
  const Target* target;
  std::string obstacle;  // Why it does not run; "" if it does.
  double slowdown = 1;
  std::vector<Site> sites{};
  bool broken = false;  // The obstacle is a failure, not something that this host lacks.
};

class Roster {
 public:
  // Refuses unknown names.
  explicit Roster(const Selection& selection);

  // In the order of the targets, and within one from the lowest tier up.
  std::vector<Seat>& seats() { return seats_; }
  const std::vector<Seat>& seats() const { return seats_; }

  const std::deque<Target>& targets() const { return targets_; }

  // Each distinct contract once, whichever tiers are chosen or can run.
  const std::vector<const Contract*>& contracts() const { return distinct_; }

  const Selection& selection() const { return selection_; }
  const std::vector<Tier>& named_tiers() const { return named_tiers_; }

  // Tries each lane that has no obstacle, and records its library or why it cannot run.
  // `library_of` asks the caller's own worker, so that no lane has to start twice.
  void open_lanes(const std::function<std::string(size_t lane)>& library_of);

  // Another worker for a lane that has been opened, or is being opened. Thread-safe.
  std::unique_ptr<Worker> start(size_t lane,
                                const std::shared_ptr<Exchange>& exchange = make_exchange()) {
    return launchers_.start(*seats_[lane].target, seats_[lane].lane, exchange);
  }

 private:
  const Contract* contract_of(const Target& target, const Kernel& kernel);
  void seat(const Target& target);
  Seat make_seat(const Target& target, const Kernel& kernel) const;

  Selection selection_;
  Launchers launchers_;
  std::vector<Tier> named_tiers_;
  bool all_tiers_ = false;
  std::deque<Target> targets_;
  std::deque<Contract> contracts_;
  std::vector<const Contract*> distinct_;
  std::vector<Seat> seats_;
};

}  // namespace isadiff
