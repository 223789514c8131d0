// Runs the isadiff program as a user would, in a folder that the test has to itself.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "cases/json_field.hpp"

namespace isadiff::test {

struct Finished {
  int status;
  std::string output;  // Standard output and standard error.
};

class ProgramTest : public testing::Test {
 protected:
  ProgramTest();
  ~ProgramTest() override;

  // A shell command, run in `folder`, in which `isadiff` is the program under test.
  Finished shell(const std::string& command) const;
  Finished isadiff(const std::string& arguments) const { return shell("isadiff " + arguments); }

  // The commands with which shell() begins.
  std::string preamble() const;

  void write(const std::string& name, std::string_view content) const;
  std::string read(const std::string& name) const;
  JsonField report(const std::string& out = "isadiff-out") const;
  // Over all cells of report().
  int64_t count_of(const char* verdict) const;

  // Can this target run this tier on this host, through any launcher?
  bool can_run(const std::string& target, const std::string& tier) const;

  std::filesystem::path folder;
};

// A path in the source tree, quoted for the shell.
std::string source_file(const std::string& name);

}  // namespace isadiff::test
