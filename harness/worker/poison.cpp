#include "poison.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <string_view>

#include "checked_call_layout.h"
#include "cpu.hpp"

namespace isadiff::worker {

struct ArgumentRegisters {
  std::array<uint64_t, 8> general;
  std::array<std::array<uint64_t, 2>, 8> vector;
};
static_assert(offsetof(ArgumentRegisters, vector) == REGISTERS_VECTOR_OFFSET &&
              sizeof(ArgumentRegisters) == REGISTERS_SIZE);
static_assert(SIGNATURE_MARK == ISADIFF_SIGNATURE_FOLLOWS);

// Shared with the assembly.
extern "C" {
uint64_t isadiff_poison;       // 0 disables poisoning.
uint64_t isadiff_mask_poison;  // For mask and predicate registers.
uint32_t isadiff_vector_extension;
// The lowest address that this thread's next checked call poisons, or 0.
constinit thread_local uintptr_t isadiff_stack_poison_limit = 0;

isadiff_function isadiff_poison_scratch_registers(isadiff_function result);
bool isadiff_poison_arguments(const char* signature, ArgumentRegisters* registers,
                              uint64_t* stack_words, uint64_t stack_word_count);
}

namespace {

// The first call is that of the kernel's `run`. A plugin may then make a checked call for every
// tile, so later ones poison less, and after `max_deep_call_count` only MIN_STACK_POISON.
constexpr size_t first_call_stack_bytes = size_t{256} << 10;
constexpr size_t deep_call_stack_bytes = size_t{32} << 10;
constexpr uint64_t max_deep_call_count = 16;
static_assert(first_call_stack_bytes < MAX_STACK_POISON);

std::atomic<uint64_t> prepared_call_count = 0;

struct StackBounds {
  uintptr_t low = 0;
  uintptr_t high = 0;
};

// The runner's main thread makes the first call. pthread_getattr_np would parse /proc for it.
StackBounds find_stack_bounds(uintptr_t frame, bool is_main_thread) {
  if (is_main_thread) {
    rlimit limit{};
    getrlimit(RLIMIT_STACK, &limit);
    return {frame - std::min<rlim_t>(limit.rlim_cur, rlim_t{8} << 20) / 2, frame + 4096};
  }
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {frame, frame};
  void* address = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &address, &size);
  pthread_attr_destroy(&attributes);
  const auto low = reinterpret_cast<uintptr_t>(address);
  constexpr size_t signal_frame_bytes = size_t{16} << 10;
  return {low + signal_frame_bytes, low + size};
}

uint32_t detect_vector_extension() {
  if (cpu_has("sve")) return EXTENSION_SVE;
  if (cpu_has("avx512_core")) return EXTENSION_AVX512;
  return cpu_has("avx") ? EXTENSION_AVX : EXTENSION_NONE;
}

void poison_undefined_bytes(uint64_t& word, size_t defined_byte_count) {
  if (defined_byte_count >= sizeof word) return;
  const uint64_t undefined_bits = ~uint64_t{0} << 8 * defined_byte_count;
  word = (word & ~undefined_bits) | (isadiff_poison & undefined_bits);
}

size_t get_defined_byte_count(char type_code) {
  if (type_code == 'f' || type_code == 'd') return type_code == 'f' ? 4 : 8;
  // On x86-64, Clang's callees assume that 8- and 16-bit arguments are extended to 32 bits.
  return std::max(type_code - '0', host_is_arm ? 1 : 4);
}

}  // namespace

// Returns false, and changes nothing, for an invalid signature.
bool isadiff_poison_arguments(const char* signature, ArgumentRegisters* registers,
                              uint64_t* stack_words, uint64_t stack_word_count) {
  const std::string_view type_codes = signature;
  if (type_codes.find_first_not_of("1248fd") != std::string_view::npos) return false;
  constexpr size_t general_register_count = host_is_arm ? 8 : 6;
  size_t general_index = 0;
  size_t vector_index = 0;
  size_t stack_index = 0;
  for (const char type_code : type_codes) {
    const bool is_float = type_code == 'f' || type_code == 'd';
    const size_t byte_count = get_defined_byte_count(type_code);
    if (is_float && vector_index < registers->vector.size()) {
      poison_undefined_bytes(registers->vector[vector_index++][0], byte_count);
    } else if (!is_float && general_index < general_register_count) {
      poison_undefined_bytes(registers->general[general_index++], byte_count);
    } else if (stack_index < stack_word_count) {
      poison_undefined_bytes(stack_words[stack_index++], byte_count);
    }
  }
  std::fill(registers->general.begin() + general_index, registers->general.end(), isadiff_poison);
  for (size_t index = 0; index < registers->vector.size(); ++index) {
    if (index >= vector_index) registers->vector[index][0] = isadiff_poison;
    registers->vector[index][1] = isadiff_poison;
  }
  return true;
}

void select_poison(PoisonPattern pattern) {
  static const uint32_t vector_extension = detect_vector_extension();
  constexpr std::array<uint64_t, 4> halfwords{0, 0x7ffd, 0x7bfd, 0xfbfd};
  isadiff_vector_extension = vector_extension;
  isadiff_poison = halfwords[static_cast<size_t>(pattern)] * 0x0001'0001'0001'0001;
  // Complementary, so that each lane is inactive under one pattern and active under another.
  isadiff_mask_poison = (pattern == PoisonPattern::nan ? 0x5a : 0xa5) * 0x0101'0101'0101'0101ULL;
  prepared_call_count = 0;
}

isadiff_function prepare_poisoned_call(isadiff_function trampoline) {
  if (isadiff_poison == 0) return trampoline;
  if (const uint64_t index = prepared_call_count++; index < max_deep_call_count) {
    const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    thread_local const StackBounds bounds = find_stack_bounds(frame, index == 0);
    // A coroutine's stack is outside the bounds, and of unknown size.
    if (frame > bounds.low && frame < bounds.high) {
      isadiff_stack_poison_limit = std::max(
          bounds.low, frame - (index == 0 ? first_call_stack_bytes : deep_call_stack_bytes));
    }
  }
  return isadiff_poison_scratch_registers(trampoline);
}

}  // namespace isadiff::worker
