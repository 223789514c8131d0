// The process that calls kernels. The supervisor forks one, and another whenever it dies.
#pragma once

#include <atomic>
#include <string_view>

#include "isadiff/plugin.h"
#include "posix.hpp"
#include "wire.hpp"

namespace isadiff::worker {

// Shared with the supervisor, which so follows a batch without a system call for each request.
struct Progress {
  std::atomic<uint64_t> started = 0;
  std::atomic<uint64_t> finished = 0;
};

inline wire::Outcome& outcome_at(std::byte* exchange, uint64_t index) {
  return reinterpret_cast<wire::Outcome*>(exchange)[index];
}

inline const wire::Request& request_at(std::byte* exchange, const wire::Batch& batch,
                                       uint64_t index) {
  return reinterpret_cast<const wire::Request*>(exchange + batch.requests)[index];
}

// For each wire::Batch read from `supervisor`, runs the unfinished requests, up to one that needs a
// fresh process, and answers with a byte.
[[noreturn]] void run_batches(const isadiff_plugin& plugin, std::string_view via, int supervisor,
                              posix::SharedMemory& exchange, Progress& progress);

}  // namespace isadiff::worker
