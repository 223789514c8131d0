#include "checked_call.hpp"

#include <array>
#include <atomic>
#include <string>

#include "checked_call_layout.h"

extern "C" {
extern const char isadiff_stand_ins[];
std::atomic<isadiff_function> isadiff_checked_functions[STAND_IN_COUNT];
std::atomic<uint32_t> isadiff_damage;  // Bit i stands for preserved_names[i].
uint32_t isadiff_damaged_control[2];
}

namespace isadiff::worker {
namespace {

static_assert(CANARY == ISADIFF_END_OF_ARGUMENTS);

// clang-format off
constexpr std::array preserved_names{
#ifdef __aarch64__
    "stack pointer", "stack", "FPCR",
    "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29",
    "d8", "d9", "d10", "d11", "d12", "d13", "d14", "d15",
#else
    "stack pointer", "stack", "MXCSR", "x87 control word", "direction flag",
    "rbx", "rbp", "r12", "r13", "r14", "r15",
    "empty x87/MMX register stack",
#endif
};
// clang-format on

}  // namespace

isadiff_function checked(isadiff_function function) {
  for (size_t index = 0; index < STAND_IN_COUNT; ++index) {
    isadiff_function held = nullptr;
    if (isadiff_checked_functions[index].compare_exchange_strong(held, function) ||
        held == function) {
      return reinterpret_cast<isadiff_function>(reinterpret_cast<uintptr_t>(isadiff_stand_ins) +
                                                index * STAND_IN_SIZE);
    }
  }
  return function;
}

void finish_checked_calls(wire::Outcome& outcome) {
  for (auto& function : isadiff_checked_functions) {
    if (function.exchange(nullptr) == nullptr) break;
  }
  const uint32_t flags = isadiff_damage.exchange(0);
  // Compilers omit vzeroupper from a function that takes or returns wide vectors.
  if ((flags >> DIRTY_UPPER_HALVES_BIT & 1) != 0 && (flags >> WIDE_ARGUMENTS_BIT & 1) == 0)
    outcome.lacks_vzeroupper = 1;
  const uint32_t damage = flags & ((1U << preserved_names.size()) - 1);
  if (damage == 0) return;
  if (outcome.damaged.view().empty()) {
    std::string names;
    for (size_t bit = 0; bit < preserved_names.size(); ++bit) {
      if ((damage >> bit & 1) != 0)
        names.append(names.empty() ? "" : ", ").append(preserved_names[bit]);
    }
    outcome.damaged.set(names);
    std::ranges::copy(isadiff_damaged_control, outcome.control);
  }
  std::ranges::fill(isadiff_damaged_control, 0);
}

}  // namespace isadiff::worker
