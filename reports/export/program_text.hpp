// The fixed parts of every exported program.
#pragma once

#include <string_view>

namespace isadiff::program_text {

inline constexpr std::string_view includes = R"code(
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>
)code";

inline constexpr std::string_view buffers = R"code(
int faults = 0;

// Each buffer lies against inaccessible pages, so that an access beyond it stops the program.
enum Use { input, output };
enum Side { near_end, near_start };
const size_t guard_bytes = 1 << 24;

struct Buffer {
  const char* name;
  Use use;
  char *pages, *data;
  size_t bytes;
  std::vector<char> before;  // All of its accessible pages.
};
std::vector<Buffer> buffers;

template <class T>
T* place(const char* name, Use use, const std::vector<T>& values, Side side = near_end,
         size_t offset = 0) {
  const size_t page = sysconf(_SC_PAGESIZE);
  const size_t bytes = values.size() * sizeof(T), slack = offset * sizeof(T);
  const size_t size = (bytes + slack + page - 1) / page * page;
  void* all = mmap(nullptr, size + 2 * guard_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* pages = static_cast<char*>(all) + guard_bytes;
  if (all == MAP_FAILED || mprotect(pages, size, PROT_READ | PROT_WRITE) != 0) std::abort();
  char* data = side == near_start ? pages + slack : pages + size - slack - bytes;
  std::memset(pages, 0xff, size);
  if (bytes > 0) std::memcpy(data, values.data(), bytes);
  buffers.push_back({name, use, pages, data, bytes, {pages, pages + size}});
  return reinterpret_cast<T*>(data);
}

void report_bad_access(int, siginfo_t* signal, void*) {
  const char* at = static_cast<char*>(signal->si_addr);
  for (const Buffer& b : buffers) {
    if (at < b.pages - guard_bytes || at >= b.pages + b.before.size() + guard_bytes) continue;
    dprintf(2, "FAILED: access at byte %td of %s, of %zu bytes\n", at - b.data, b.name, b.bytes);
  }
}

void watch_accesses() {
  struct sigaction action = {};
  action.sa_sigaction = report_bad_access;
  action.sa_flags = SA_SIGINFO | SA_RESETHAND;  // So the access then crashes as usual.
  sigaction(SIGSEGV, &action, nullptr);
}

void release_buffers() {
  for (const Buffer& b : buffers) {
    for (const char* at = b.pages; at < b.pages + b.before.size(); ++at) {
      const bool writable = b.use == output && at >= b.data && at < b.data + b.bytes;
      if (writable || *at == b.before[at - b.pages]) continue;
      std::printf("stray write at byte %td of %s, of %zu bytes\n", at - b.data, b.name, b.bytes);
      ++faults;
      break;
    }
    munmap(b.pages - guard_bytes, b.before.size() + 2 * guard_bytes);
  }
  buffers.clear();
}
)code";

inline constexpr std::string_view halves = R"code(
template <int FractionBits>
struct Half {
  uint16_t bits;
  operator double() const {
    const int top = (1 << (15 - FractionBits)) - 1, exponent = bits >> FractionBits & top;
    const double fraction = std::ldexp(bits & ((1 << FractionBits) - 1), -FractionBits);
    double size = std::ldexp(exponent ? 1 + fraction : 2 * fraction, exponent - top / 2);
    if (exponent == top) size = fraction > 0 ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
  }
};
using bf16 = Half<7>;
using f16 = Half<10>;
)code";

inline constexpr std::string_view unpack = R"code(
template <class T>
std::vector<T> unpack(size_t count, const char* bytes) {
  std::vector<T> values(count);
  std::memcpy(values.data(), bytes, count * sizeof(T));
  return values;
}
)code";

inline constexpr std::string_view check = R"code(
// Indices are those of the buffer. Gaps between rows must stay as they were.
template <class T>
void check(const char* name, const T* result, const std::vector<T>& right,
           const std::vector<T>& lowest = {}, const std::vector<T>& highest = {}) {
  size_t wrong = 0;
  for (size_t i = 0; i < right.size(); ++i) {
    const double got = result[i], expected = right[i];
    if (got == expected || (std::isnan(got) && std::isnan(expected))) continue;
    if (!lowest.empty()) {
      const double low = lowest[i], high = highest[i];
      if ((low <= got && got <= high) || (std::isnan(low) && !std::isnan(high))) continue;
    }
    if (++wrong > 10) continue;
    const int digits = sizeof(T) > 4 ? 17 : 10;
    std::printf("%s[%zu]: expected %.*g, got %.*g\n", name, i, digits, expected, digits, got);
  }
  std::printf("%s: %zu of %zu values are wrong\n", name, wrong, right.size());
  faults += wrong > 0;
}
)code";

}  // namespace isadiff::program_text
