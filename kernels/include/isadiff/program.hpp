// Runs a program, with no shell in between, for gtest.hpp.
#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

// The CMake target isadiff::gtest gives the installed program's path; without it, PATH is searched.
#ifndef ISADIFF_PROGRAM
#define ISADIFF_PROGRAM "isadiff"
#endif

namespace isadiff::gtest {

using Words = std::vector<std::string>;

struct Exit {
  int status;  // For death by a signal, 128 plus its number.
  std::string output;
  std::string errors;
};

// Takes one stream of a child. Unlike a pipe, it never fills up.
class Capture {
 public:
  Capture() {
    if (!file_) throw std::system_error(errno, std::generic_category(), "no temporary file");
  }
  int descriptor() const { return fileno(file_.get()); }
  std::string text() const {
    std::string text(lseek(descriptor(), 0, SEEK_END), '\0');
    std::fseek(file_.get(), 0, SEEK_SET);
    text.resize(std::fread(text.data(), 1, text.size(), file_.get()));
    return text;
  }

 private:
  std::unique_ptr<FILE, int (*)(FILE*)> file_{std::tmpfile(), std::fclose};
};

inline Exit run_program(std::string program, Words words) {
  std::vector<char*> arguments{program.data()};
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  const Capture output;
  const Capture errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.descriptor(), STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + program);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "lost " + program);
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output.text(),
          errors.text()};
}

}  // namespace isadiff::gtest
