// Runs trials on lanes and judges them. One for each job: it has its own worker for every lane.
#pragma once

#include <map>
#include <set>

#include "harness/check/roster.hpp"
#include "harness/check/stability.hpp"
#include "harness/check/trial.hpp"
#include "harness/compare/tolerance_rules.hpp"

namespace isadiff {

struct CheckSettings {
  ToleranceRules tolerances{};
  double timeout = 10;  // Seconds for a small case; larger ones get more.
  std::vector<Stability> stable{};
  std::vector<Verdict> allowed{};
};

struct Check {
  Trial* trial;
  const Site* site;
};

// How a single case is run again.
struct Rerun {
  bool fresh = false;    // In a process that has made no call yet.
  bool hurried = false;  // With a short time limit, and no second chance.
};

class Checker {
 public:
  Checker(Roster& roster, const CheckSettings& settings);

  const Roster& roster() const { return roster_; }
  const CheckSettings& settings() const { return settings_; }

  // Starts the lane's worker, if need be. Throws LaneUnavailable.
  const std::string& library(size_t lane) { return worker(lane).library(); }

  // All on one lane, in order.
  std::vector<Judgement> check(std::span<const Check> checks);

  // `unsupported` if the case is outside the kernel's contract.
  Judgement check(const Case& c, const Site& site, Rerun rerun = {});

  // A mismatch if both sites run the case but differ in some bit; else the verdict on `site`.
  Judgement compare_sites(const Case& c, const Site& site, const Site& peer);

 private:
  struct Answer {
    std::vector<Tensor> outputs;
    std::optional<Fault> fault;
  };

  Worker& worker(size_t lane);

  Request request(const Check& check, double share_of_timeout, bool fresh) const;
  Judgement judge(const Check& check, const Reply& reply) const;
  Judgement run_alone(const Check& check, double share_of_timeout, bool fresh);
  Answer answer(const Case& c, const Site& site);
  void confirm_explanation(const Check& check, Judgement& judgement);
  void rule_out_emulator(const Check& check, Judgement& judgement);
  void check_stability(const Check& check, Judgement& judgement);

  Roster& roster_;
  const CheckSettings& settings_;
  std::shared_ptr<Exchange> exchange_ = make_exchange();  // Replies are judged before the next run.
  std::vector<std::unique_ptr<Worker>> workers_;
  // A kernel is suspected once a call that was late passes alone: it may hang only now and then,
  // or after other calls. Its calls then get the whole time limit, and no second try.
  // That is permanent if it has also hung before, so that one hang does not hide another.
  enum class Hang : uint8_t { none, suspected, seen, seen_and_suspected };
  std::map<const Kernel*, Hang> hangs_;
  // Single cases are in no history, so a batch must not inherit the state that they leave.
  std::set<size_t> lanes_with_probe_state_;
};

}  // namespace isadiff
