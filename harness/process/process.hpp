// Programs that we start.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/worker/posix.hpp"

namespace isadiff {

// Searches PATH. Empty if there is no such program.
std::filesystem::path find_program(const std::string& name);

// `assignments`, and the rest of our own environment.
std::vector<std::string> with_own_environment(const std::vector<std::string>& assignments);

// A path by which our children can open one of our files.
std::string path_of(int file);

// It runs in a session of its own, out of reach of the terminal's Ctrl-C.
class Process {
 public:
  struct Command {
    std::vector<std::string> words{};
    std::vector<std::string> environment{};  // "NAME=value", on top of ours.
    int exchange = -1;                       // Becomes wire::exchange_descriptor.
    int input = -1;                          // Without one, /dev/null.
    int output = -1;                         // Without one, the log that its errors go to.
  };

  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() { end(); }

  pid_t id() const { return id_; }

  // The end of what it has logged, as one line.
  std::string last_words() const;

  // Waits for it to end by itself, and returns its status as waitpid does.
  int wait();
  // Kills it and what it has started.
  int end();
  // For one that has hung up. Ends it, and says how it went: "exited with status 1: no such host".
  std::string epitaph();

 private:
  posix::Descriptor log_;
  pid_t id_ = 0;
  int status_ = 0;
};

}  // namespace isadiff
