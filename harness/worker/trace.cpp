#include "trace.hpp"

#include <algorithm>
#include <span>

namespace isadiff {
namespace {

thread_local Trace* current_trace = nullptr;
thread_local uintptr_t trace_origin = 0;
thread_local uint64_t previous_block = 0;

uint64_t site_of(const void* address) {
  return (reinterpret_cast<uintptr_t>(address) - trace_origin) * 0x9e3779b97f4a7c15 >> 32;
}

void mark_reached(uint64_t feature) {
  current_trace->reached[feature / 64 % current_trace->reached.size()] |= uint64_t{1}
                                                                          << feature % 64;
}

// Between two variables, a small operand is nearly always a loop's counter.
enum class Compared : uint8_t { variables, with_constant };
constexpr uint64_t least_telling_variable = 16;

void record_comparison(const void* address, Compared compared, uint64_t a, uint64_t b,
                       uint64_t label = 0) {
  if (current_trace == nullptr) return;
  const uint64_t site = site_of(address) + label;
  // Compilers join conditions without a branch, and then only this shows that one of them held.
  if (a == b) return mark_reached(~site);
  if (compared == Compared::variables && std::min(a, b) < least_telling_variable) return;
  auto& slot = current_trace->operands[site % current_trace->operands.size()];
  if (slot[0] == slot[1]) slot = {a, b};
}

}  // namespace

Tracing::Tracing(Trace* trace, const void* origin) {
  current_trace = trace;
  trace_origin = reinterpret_cast<uintptr_t>(origin);
  previous_block = 0;
}

Tracing::~Tracing() { current_trace = nullptr; }

// Weak, so that a sanitizer's or fuzzer's own runtime may replace them.
#define ISADIFF_CALLBACK extern "C" [[gnu::weak, gnu::visibility("default")]] void

ISADIFF_CALLBACK __sanitizer_cov_trace_pc() {
  if (current_trace == nullptr) return;
  const uint64_t block = site_of(__builtin_return_address(0));
  mark_reached(block ^ (previous_block >> 1));
  previous_block = block;
}

#define ISADIFF_COMPARISON(bytes, Operand)                                         \
  ISADIFF_CALLBACK __sanitizer_cov_trace_cmp##bytes(Operand a, Operand b) {        \
    record_comparison(__builtin_return_address(0), Compared::variables, a, b);     \
  }                                                                                \
  ISADIFF_CALLBACK __sanitizer_cov_trace_const_cmp##bytes(Operand a, Operand b) {  \
    record_comparison(__builtin_return_address(0), Compared::with_constant, a, b); \
  }
ISADIFF_COMPARISON(1, uint8_t)
ISADIFF_COMPARISON(2, uint16_t)
ISADIFF_COMPARISON(4, uint32_t)
ISADIFF_COMPARISON(8, uint64_t)

// Floats are data, not sizes.
ISADIFF_CALLBACK __sanitizer_cov_trace_cmpf(float /*a*/, float /*b*/) {}
ISADIFF_CALLBACK __sanitizer_cov_trace_cmpd(double /*a*/, double /*b*/) {}

// `labels` holds their count, their width, and then the labels.
ISADIFF_CALLBACK __sanitizer_cov_trace_switch(uint64_t value, void* labels) {
  const auto* words = static_cast<const uint64_t*>(labels);
  for (const uint64_t label : std::span(words + 2, words[0])) {
    record_comparison(__builtin_return_address(0), Compared::with_constant, label, value, label);
  }
}

}  // namespace isadiff
