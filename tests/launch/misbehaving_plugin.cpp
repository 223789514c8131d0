// Kernels that copy src to dst, and then each do one thing that a worker must notice or survive.
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "broken_functions.hpp"
#include "isadiff/plugin.hpp"

namespace {

using isadiff::plugin::Call;
using isadiff::plugin::Kernel;

volatile float* first(const Call& call, const char* name) { return call.data<float>(name); }
volatile float* end(const Call& call, const char* name) {
  const size_t count = call.tensor(name).bytes / sizeof(float);
  return first(call, name) + count;
}

void read(const volatile float* element) { [[maybe_unused]] const float value = *element; }

int overflow_stack(int depth) { return depth < 0 ? 0 : overflow_stack(depth + 1) + 1; }

template <class... Numbers>
double weighted_sum(Numbers... numbers) {
  double sum = 0;
  ((sum = 2 * sum + numbers), ...);
  return sum;
}

void check_sum(const Call& call, auto... numbers) {
  if (call.checked(weighted_sum<decltype(numbers)...>, numbers...) != weighted_sum(numbers...)) {
    throw std::runtime_error("arguments were lost");
  }
}

void throw_unsupported() { throw isadiff::plugin::Unsupported("not today"); }

void read_far(const Call& call) {
  for (const volatile float* element = end(call, "src");; element += 1024) read(element);
}

void print_and_exit(const Call& /*call*/) {
  for (int line = 0; line < 5000; ++line) std::puts("more than a pipe can hold");
  std::puts("last words");
  std::exit(7);
}

// Leaves a process behind, whose id is the implementation.
void fork_sleeper(const Call& call) {
  const pid_t child = fork();
  if (child == 0) {
    for (;;) pause();
  }
  call.set_implementation(std::to_string(child).c_str());
}

void count_calls(const Call& call) {
  static float calls = 0;
  *first(call, "dst") = ++calls;
}

void name_address(const Call& call) {
  call.set_implementation(std::to_string(reinterpret_cast<uintptr_t>(first(call, "src"))).c_str());
}

[[maybe_unused]] void generate_byte_insert(const Call& /*call*/) {
  constexpr char code[] = "\x62\xe3\x7d\x00\x20\x47\x01\x00";  // vpinsrb xmm16, xmm16, [rdi+1], 0
  void* page =
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::memcpy(page, code, sizeof code);
}

using Action = void (*)(const Call&);
using C = const Call&;

const std::vector<std::pair<const char*, Action>> actions{
    {"right", [](C) {}},
    {"read_past", [](C c) { read(end(c, "src")); }},
    {"read_before", [](C c) { read(first(c, "src") - 1); }},
    {"read_in_thread", [](C c) { std::thread(read, end(c, "weights")).join(); }},
    {"read_far", read_far},
    {"leak_past", [](C c) { *first(c, "dst") = *end(c, "src"); }},
    {"write_past", [](C c) { *end(c, "dst") = 1; }},
    {"write_before", [](C c) { first(c, "dst")[-1] = 1; }},
    {"read_then_write", [](C c) { *end(c, "src") = *end(c, "src"); }},
    {"write_input", [](C c) { first(c, "weights")[1] = -1; }},
    {"overrun_scratch", [](C c) { c.allocate<float>("packed", 5)[5] = 1; }},
    {"leak_scratch", [](C c) { *first(c, "dst") = *c.allocate<float>("packed", 5); }},
    {"clobber_register", [](C c) { c.checked(clobber_register); }},
    {"unbalance_stack", [](C c) { c.checked(unbalance_stack); }},
    {"write_callers_stack", [](C c) { c.checked(write_callers_stack); }},
    {"flush_denormals", [](C) { flush_denormals(); }},
    {"many_arguments",
     [](C c) { check_sum(c, 1, 2.0, 3, 4, 5.F, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18); }},
    {"throw_through", [](C c) { c.checked(throw_unsupported); }},
    {"fail", [](C) { throw std::runtime_error("out of luck"); }},
    {"illegal", [](C) { illegal_instruction(); }},
    {"null", [](C) { read(nullptr); }},
    {"overflow_stack", [](C) { overflow_stack(0); }},
    {"abort", [](C) { std::abort(); }},
    {"exit", print_and_exit},
    {"spin",
     [](C) {
       for (volatile bool spin = true; spin;) continue;
     }},
    {"sleep",
     [](C) {
       while (true) pause();
     }},
    {"fork", [](C) { [[maybe_unused]] const pid_t child = fork(); }},
    {"fork_sleeper", fork_sleeper},
    {"kill_supervisor", [](C) { kill(getppid(), SIGKILL), pause(); }},
    {"count_calls", count_calls},
    {"name_address", name_address},
#ifdef __x86_64__
    {"direction_flag", [](C c) { c.checked(set_direction_flag); }},
    {"x87_precision", [](C c) { c.checked(set_x87_precision); }},
    {"byte_insert", generate_byte_insert},
    {"use_avx2", [](C) { use_avx2(); }},
    {"gather", [](C c) { *first(c, "dst") = gather_element_1(c.data<float>("src")); }},
    {"masked_avx", [](C c) { masked_load_avx(const_cast<float*>(end(c, "src") - 1)); }},
    {"masked_avx512", [](C c) { masked_load_avx512(const_cast<float*>(end(c, "src") - 1)); }},
#endif
};

std::vector<Kernel> kernels() {
  std::vector<Kernel> rows;
  for (const char* tier : {"scalar", "sse41", "avx", "avx2", "avx512_core", "neon"}) {
    for (const auto& [name, action] : actions) {
      const auto run = [action = action](const Call& call) {
        std::memmove(call.data<float>("dst"), call.data<float>("src"), call.tensor("dst").bytes);
        action(call);
      };
      rows.push_back({name, "gemm", tier, "", "GREETING=hello", {}, run});
    }
  }
  if (const char* op = std::getenv("FIRST_OP")) rows[0].op = op;
  if (const char* tier = std::getenv("FIRST_TIER")) rows[0].tier = tier;
  return rows;
}

// The library's name tells what it saw of the environment.
std::string start(const std::string&, const std::string&, const std::string&) {
  std::puts("a library may print");
  if (std::getenv("FAIL_TO_START") != nullptr) std::abort();
  return std::getenv("GREETING");
}

}  // namespace

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(kernels(), start);
  static const isadiff_plugin future{ISADIFF_PLUGIN_VERSION + 1, nullptr, 0, nullptr, nullptr};
  return std::getenv("FROM_THE_FUTURE") == nullptr ? plugin.get() : &future;
}
