// A relu on two lanes, FIRST and SECOND. The variable of that name lists what the lane does after
// each call, and FIRST_START or SECOND_START what it does on starting.
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "isadiff/plugin.hpp"

namespace {

using isadiff::plugin::Call;

std::string lane;

void touch(const std::string& file) { std::ofstream{file}.flush(); }
bool exists(const std::string& file) { return access(file.c_str(), F_OK) == 0; }

// Lets a test act at a known moment.
void wait_for_go() {
  if (!exists("go")) touch("waiting");
  while (!exists("go")) usleep(1000);
}

void print_much() {
  const std::string noise(100'000, '#');
  std::puts(noise.c_str());
  std::fputs(noise.c_str(), stderr);
}

// One for each process that calls it.
void leave_child(bool in_own_session) {
  static pid_t parent = 0;
  if (parent == getpid()) return;
  parent = getpid();
  if (fork() != 0) return;
  if (in_own_session) setsid();
  sleep(100);
  _exit(0);
}

// Under a limit, so that the machine's other work does not suffer.
void eat_memory() {
  const rlimit limit{256 << 20, 256 << 20};
  setrlimit(RLIMIT_DATA, &limit);
  for (std::vector<std::vector<char>> hoard;;) hoard.emplace_back().reserve(16 << 20);
}

void die_for_good() {
  touch(lane + "-is-dead");
  kill(getppid(), SIGKILL);
  pause();
}

const std::map<std::string, void (*)()> deeds{
    {"wait", wait_for_go},
    {"print", print_much},
    {"exit", [] { std::exit(0); }},
    {"throw", [] { throw std::runtime_error("out of luck"); }},
    {"decline", [] { throw isadiff::plugin::Unsupported("not in this build"); }},
    {"fork", [] { leave_child(false); }},
    {"daemon", [] { leave_child(true); }},
    {"eat", eat_memory},
    {"sigkill", [] { std::raise(SIGKILL); }},
    {"sigquit", [] { std::raise(SIGQUIT); }},
    {"die_for_good", die_for_good},
};

std::istringstream words_of(const std::string& variable) {
  const char* text = std::getenv(variable.c_str());
  return std::istringstream(text == nullptr ? "" : text);
}

void run(const Call& call) {
  const float* src = call.data<float>("src");
  float* dst = call.data<float>("dst");
  const size_t count = call.tensor("dst").bytes / sizeof(float);
  for (size_t i = 0; i < count; ++i) dst[i] = src[i] > 0 ? src[i] : 0;

  static int calls = 0;
  ++calls;
  std::istringstream words = words_of(lane);
  for (std::string word; words >> word;) {
    if (word == "later") {
      if (calls < 5) return;
    } else if (word == "wrong") {
      dst[0] = -1;
    } else if (word == "starve") {
      if (calls > 1) call.allocate<char>("everything", size_t{1} << 50);
    } else {
      deeds.at(word)();
    }
  }
}

std::string start(const std::string&, const std::string&, const std::string& family) {
  lane = family;
  if (exists(lane + "-is-dead")) throw std::runtime_error("the device is gone");
  std::istringstream words = words_of(lane + "_START");
  for (std::string word; words >> word;) deeds.at(word)();
  return "unruly";
}

isadiff::plugin::Kernel relu(const char* family) {
  return {"relu", "eltwise", "scalar", family, "", {.limits = "function==relu"}, run};
}

}  // namespace

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin({relu("FIRST"), relu("SECOND")}, start);
  return plugin.get();
}
