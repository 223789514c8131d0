#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace isadiff {

// Among those of checks that ran, a later verdict is a worse one. docs/verdicts.md defines them.
enum class Verdict : uint8_t {
  exact,
  within,
  tolerated,
  flushed,
  s32_via_f32,
  halved_weights,
  overflow,
  unstable,
  mismatch,
  error,
  abi,
  memory,
  timeout,
  crash,
  unsupported,
  not_run,
};

inline constexpr std::array<std::string_view, 16> verdict_names{
    "exact",    "within",   "tolerated",   "flushed", "s32-via-f32", "halved-weights",
    "overflow", "unstable", "mismatch",    "error",   "abi",         "memory",
    "timeout",  "crash",    "unsupported", "not-run"};

constexpr std::string_view name_of(Verdict verdict) {
  return verdict_names[std::to_underlying(verdict)];
}

constexpr bool is_pass(Verdict verdict) { return verdict <= Verdict::tolerated; }
constexpr bool is_explained(Verdict verdict) {
  return verdict >= Verdict::flushed && verdict <= Verdict::overflow;
}
constexpr bool is_defect(Verdict verdict) {
  return verdict >= Verdict::unstable && verdict <= Verdict::crash;
}
// Those that leave outputs, which may be right all the same.
constexpr bool is_fault(Verdict verdict) {
  return verdict == Verdict::memory || verdict == Verdict::abi;
}
constexpr bool is_checked(Verdict verdict) { return verdict < Verdict::unsupported; }

}  // namespace isadiff
