// Hands out case numbers to jobs, and their failures to triage in the order of those numbers. A
// finding depends on the failures before it, so this makes findings independent of the job count.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>

#include "harness/triage/failure.hpp"

namespace isadiff {

// Thread-safe.
class FailureQueue {
 public:
  // Failures of different ops are processed concurrently, unless `is_serial`.
  explicit FailureQueue(bool is_serial) : is_serial_(is_serial) {}

  int64_t begin_case();
  void end_case(int64_t number, std::vector<Failure> failures);

  // Processes the failures that are ready. It waits for more while the backlog is long, and with
  // `until_empty` until every begun case has ended and the queue is empty.
  void process_failures(const std::function<void(const Failure&)>& process, bool until_empty);

  // Stops the ordering, for a job that will not end its cases.
  void abandon_order();

 private:
  const Op* get_key(const Failure& failure) const { return is_serial_ ? nullptr : failure.c.op; }
  std::optional<Failure> take_ready_failure();

  const bool is_serial_;
  std::mutex mutex_;
  std::condition_variable changed_;
  int64_t next_number_ = 0;
  std::set<int64_t> running_cases_;
  std::multimap<int64_t, Failure> pending_;
  std::set<const Op*> busy_keys_;
  bool is_abandoned_ = false;
};

}  // namespace isadiff
