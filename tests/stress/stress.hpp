// Runs isadiff on unruly_plugin.cpp. Every test also shows that no process is left behind.
#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "support/program.hpp"

namespace isadiff::test {

using testing::HasSubstr;
using testing::Not;

// Commands that lack only their last options.
inline const std::string unruly_run =
    "isadiff run --target plugin:unruly.so --seed 1 --size small --jobs 1 --timeout 1h ";
inline const std::string unruly_sweep =
    "isadiff sweep --target plugin:unruly.so --function relu --range 1:1.25 --jobs 1 ";

// A program that runs while the test goes on. It prints to a pipe, which no limit on files touches.
class Background {
 public:
  explicit Background(const std::string& script);
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background();

  pid_t id() const { return id_; }
  Finished finish();
  Finished stop(int signal);

 private:
  std::string next_line();

  FILE* pipe_;
  pid_t id_ = 0;
};

// Gives up only after so long that a busy machine is no excuse.
bool eventually(const std::function<bool()>& holds);

class Stress : public ProgramTest {
 protected:
  void SetUp() override;
  void TearDown() override;

  // `command` is one program, after any assignments.
  Background start(const std::string& command) const;

  // For the plugin's `wait`.
  bool kernel_waits() const;
  void let_kernel_go() const { write("go", ""); }

  // Those that the test has started, at any remove: they alone work in its folder.
  std::vector<pid_t> processes() const;

  bool has_file(const std::string& name) const { return std::filesystem::exists(folder / name); }
  std::vector<std::string> verdicts_found(const std::string& out = "isadiff-out") const;
};

}  // namespace isadiff::test
