// What code that was compiled with -fsanitize-coverage=trace-pc,trace-cmp reports as it runs. The
// worker records plugins so, and the harness its reference.
#pragma once

#include <array>
#include <cstdint>

namespace isadiff {

struct Trace {
  // One bit for each edge taken, and for each comparison that came out equal.
  std::array<uint64_t, 1 << 12> reached;
  // The first operands of each comparison, in a slot that its address picks.
  std::array<std::array<uint64_t, 2>, 1 << 10> operands;
};

// Records what this thread does while it lives, unless `trace` is null. Addresses count from
// `origin`, which is anywhere in the instrumented code's file, so that processes agree on them.
class Tracing {
 public:
  Tracing(Trace* trace, const void* origin);
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing();
};

}  // namespace isadiff
