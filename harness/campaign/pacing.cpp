#include "harness/campaign/pacing.hpp"

#include <algorithm>
#include <utility>

namespace isadiff {

Pacing::Pacing(const Roster& roster, bool against_the_clock)
    : roster_(roster), against_the_clock_(against_the_clock), seconds_(roster.seats().size()) {}

size_t Pacing::batch_size() {
  constexpr size_t largest = 32;
  constexpr double long_seconds = 0.25;
  const bool slow = std::exchange(slowest_in_batch_, 0) > long_seconds;
  return batch_size_ = std::clamp<size_t>(slow ? batch_size_ / 2 : batch_size_ * 2, 1, largest);
}

std::vector<size_t> Pacing::lanes_to_run() const {
  const std::vector<Seat>& seats = roster_.seats();
  std::vector<size_t> lanes;
  double native_seconds = 0;
  int emulated = 0;
  for (size_t lane = 0; lane < seats.size(); ++lane) {
    if (!seats[lane].obstacle.empty()) continue;
    lanes.push_back(lane);
    emulated += seats[lane].slowdown > 1 ? 1 : 0;
    native_seconds += seats[lane].slowdown > 1 ? 0 : seconds_[lane];
  }
  if (against_the_clock_ && native_seconds > 0) {
    std::erase_if(lanes, [&](size_t lane) {
      return seats[lane].slowdown > 1 && seconds_[lane] * emulated > native_seconds;
    });
  }
  return lanes;
}

void Pacing::record(size_t lane, double seconds) {
  seconds_[lane] += seconds;
  slowest_in_batch_ = std::max(slowest_in_batch_, seconds);
}

}  // namespace isadiff
