#include "harness/campaign/failure_queue.hpp"

namespace isadiff {

int64_t FailureQueue::begin_case() {
  const std::lock_guard lock(mutex_);
  running_cases_.insert(next_number_);
  return next_number_++;
}

void FailureQueue::end_case(int64_t number, std::vector<Failure> failures) {
  const std::lock_guard lock(mutex_);
  running_cases_.erase(number);
  for (Failure& failure : failures) pending_.emplace(number, std::move(failure));
  changed_.notify_all();
}

std::optional<Failure> FailureQueue::take_ready_failure() {
  for (auto entry = pending_.begin(); entry != pending_.end(); ++entry) {
    if (!is_abandoned_ && !running_cases_.empty() && entry->first > *running_cases_.begin()) break;
    if (busy_keys_.insert(get_key(entry->second)).second)
      return std::move(pending_.extract(entry).mapped());
  }
  return std::nullopt;
}

void FailureQueue::process_failures(const std::function<void(const Failure&)>& process,
                                    bool until_empty) {
  constexpr size_t max_backlog = 256;
  std::unique_lock lock(mutex_);
  while (true) {
    if (const std::optional<Failure> failure = take_ready_failure()) {
      lock.unlock();
      process(*failure);
      lock.lock();
      busy_keys_.erase(get_key(*failure));
      changed_.notify_all();
      continue;
    }
    const bool must_wait =
        until_empty ? !pending_.empty() || !running_cases_.empty() : pending_.size() > max_backlog;
    if (!must_wait || is_abandoned_) return;
    changed_.wait(lock);
  }
}

void FailureQueue::abandon_order() {
  const std::lock_guard lock(mutex_);
  is_abandoned_ = true;
  changed_.notify_all();
}

}  // namespace isadiff
