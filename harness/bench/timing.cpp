#include "harness/bench/timing.hpp"

#include <algorithm>

#include "cases/input_error.hpp"

namespace isadiff {
namespace {

bool is_worth_timing(Verdict verdict) { return is_pass(verdict) || is_explained(verdict); }

// In a virtual machine the CPU clock now and then reads short, even zero, so the very least of
// several samples is left out.
std::optional<double> credible_least(std::vector<double> samples) {
  if (samples.empty()) return std::nullopt;
  std::ranges::sort(samples);
  return samples[samples.size() > 2 ? 1 : 0];
}

}  // namespace

Bench::Bench(Roster& roster) : roster_(roster), workers_(roster.seats().size()) {
  for (Seat& seat : roster.seats()) {
    if (seat.lane.via == "native") continue;
    if (!seat.lane.via.empty() && std::ranges::contains(roster.named_tiers(), seat.lane.tier)) {
      refuse("{} would run under {}, and emulated times say nothing about a CPU", seat.lane.name(),
             seat.lane.via);
    }
    seat.obstacle = "not native here";
  }
  roster.open_lanes([&](size_t lane) {
    workers_[lane] = roster.start(lane);
    return workers_[lane]->library();
  });
}

Reply Bench::call(const Site& site, const Trial& trial, int repeats, double seconds) {
  // Generous, because a slow kernel is a result here and not a hang.
  constexpr double slowest_rate = 1e6;
  const double timeout = 10 + 10 * seconds + 2 * trial.cost() / slowest_rate;
  const Request request{&trial.problem(), site.kernel, timeout, false, repeats};
  return workers_[site.lane]->run({&request, 1}).front();
}

std::vector<Timing> Bench::time(const Case& c, double seconds) {
  Trial trial(c);
  std::vector<Timing> timings;
  for (const Seat& seat : roster_.seats()) {
    for (const Site& site : seat.sites) {
      if (!seat.obstacle.empty() || site.contract->objection(c)) continue;
      timings.push_back({&site, {}, std::nullopt});
    }
  }
  // The kernels take turns, so that a busy moment of the machine does not fall on one alone.
  constexpr int rounds = 8;
  constexpr double most_repeats = 1e5;
  std::vector<std::vector<double>> samples(timings.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t index = 0; index < timings.size(); ++index) {
      Timing& timing = timings[index];
      if (round > 0 && !is_worth_timing(timing.judgement.verdict)) continue;
      if (round * timing.seconds.value_or(0) > seconds) continue;
      const double repeats = timing.seconds ? seconds / rounds / *timing.seconds : 1;
      const Reply reply = call(*timing.site, trial,
                               static_cast<int>(std::clamp(repeats, 1.0, most_repeats)), seconds);
      timing.judgement = trial.judge(reply, timing.site->contract->accuracy(), {});
      if (reply.seconds > 0) samples[index].push_back(reply.seconds);
      timing.seconds =
          is_worth_timing(timing.judgement.verdict) ? credible_least(samples[index]) : std::nullopt;
    }
  }
  return timings;
}

}  // namespace isadiff
