#include "traps.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <ucontext.h>

#include <charconv>
#include <csignal>

#include "posix.hpp"
#include "quirks.hpp"

namespace isadiff::worker {
namespace {

Arena* trapped_arena = nullptr;
FalseFaultTest is_false_fault = nullptr;
std::atomic<wire::Outcome*> current_outcome = nullptr;
std::atomic<uint64_t> call_number = 0;
std::atomic_flag handling;

struct Hit {
  uint64_t call = 0;
  const uint8_t* code = nullptr;
  const std::byte* address = nullptr;
  bool operator==(const Hit&) const = default;
};
thread_local Hit last_hit;

const uint8_t* program_counter(const ucontext_t& context) {
#ifdef __aarch64__
  return reinterpret_cast<const uint8_t*>(context.uc_mcontext.pc);
#else
  return reinterpret_cast<const uint8_t*>(context.uc_mcontext.gregs[REG_RIP]);
#endif
}

// Through a pipe, which refuses memory that cannot be read where a load would fault again.
void copy_code(const uint8_t* code, wire::Instruction& instruction) {
  int ends[2];
  if (pipe(ends) != 0) return;
  const size_t left_in_page = page_size() - reinterpret_cast<uintptr_t>(code) % page_size();
  for (const size_t size : {sizeof instruction.bytes, left_in_page}) {
    if (size <= sizeof instruction.bytes && write(ends[1], code, size) > 0) {
      instruction.size = read(ends[0], instruction.bytes, sizeof instruction.bytes);
      break;
    }
  }
  close(ends[0]);
  close(ends[1]);
}

void locate(const uint8_t* code, wire::Instruction& instruction) {
  copy_code(code, instruction);
  Dl_info library;
  if (dladdr(code, &library) == 0) return;
  constexpr size_t offset_room = sizeof "+0x" + 16;
  std::string_view name = library.dli_fname;
  name.remove_prefix(name.rfind('/') + 1);
  char* end = instruction.place.bytes;
  end += name.copy(end, sizeof instruction.place - offset_room);
  end = std::copy_n("+0x", 3, end);
  *std::to_chars(end, end + 16, code - static_cast<uint8_t*>(library.dli_fbase), 16).ptr = 0;
}

// A page is first opened for reading. If the same access faults again, it is a write. Unlike the
// fault's status bits, this works on every architecture and emulator.
bool pass_guard(const Arena::Block& block, std::byte* address, const ucontext_t& context,
                wire::StrayAccess& stray) {
  const Hit hit{call_number, program_counter(context), address};
  const bool is_write = std::exchange(last_hit, hit) == hit;
  if ((is_write || !is_false_fault(hit.code)) &&
      record(stray, is_write ? wire::Access::write : wire::Access::read, block, address)) {
    locate(hit.code, stray.instruction);
  }
  return trapped_arena->open_guard_page(block, address, is_write);
}

// qemu 7.2 enters x86 handlers with the stack misaligned.
#ifdef __x86_64__
[[gnu::force_align_arg_pointer]]
#endif
void on_signal(int signal, siginfo_t* info, void* raw_context) {
  const int saved_errno = errno;
  while (handling.test_and_set()) sched_yield();
  wire::Outcome* outcome = current_outcome;
  if (outcome == nullptr) _exit(1);
  const auto& context = *static_cast<const ucontext_t*>(raw_context);
  const bool bad_access = (signal == SIGSEGV || signal == SIGBUS) && info->si_code > 0;
  auto* address = bad_access ? static_cast<std::byte*>(info->si_addr) : nullptr;
  // A jump into a guard region is a crash: opening the page would not let it go on.
  const bool jumped = info->si_addr == program_counter(context);
  if (const Arena::Block* block = jumped ? nullptr : trapped_arena->guarded_by(address)) {
    if (pass_guard(*block, address, context, outcome->stray)) {
      handling.clear();
      errno = saved_errno;
      return;
    }
    outcome->ending = wire::Ending::strayed;
  } else {
    outcome->ending = wire::Ending::signal;
    outcome->code = signal;
    outcome->address = reinterpret_cast<uintptr_t>(address);
    // A signal that was sent, as by abort(), says nothing about the instruction that it stopped.
    if (info->si_code > 0) locate(program_counter(context), outcome->instruction);
  }
  _exit(1);
}

}  // namespace

void set_traps(Arena& arena, std::string_view via) {
  trapped_arena = &arena;
  is_false_fault = false_fault_test(via);

  stack_t stack{};
  stack.ss_size = size_t{256} << 10;
  stack.ss_sp = posix::map(stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
  posix::check(sigaltstack(&stack, nullptr), "sigaltstack");

  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigfillset(&action.sa_mask);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS}) {
    posix::check(sigaction(signal, &action, nullptr), "sigaction");
  }
}

void record_traps_in(wire::Outcome* outcome) {
  ++call_number;
  current_outcome = outcome;
}

}  // namespace isadiff::worker
