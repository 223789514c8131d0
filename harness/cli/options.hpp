// How a command declares its arguments. CLI11 is slow to compile, so only options.cpp sees it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace isadiff {

// A name is "--long" for an option, or "FILE" for a positional argument, which is required.
// `value` is how the help shows an option's value. What is bound must outlive the parsing.
class Options {
 public:
  explicit Options(CLI::App& app) : app_(&app) {}

  void flag(const char* name, bool& target, const char* help);
  void text(const char* name, const char* value, std::string& target, const char* help);
  // May be repeated; each use is one entry.
  void texts(const char* name, const char* value, std::vector<std::string>& target,
             const char* help);
  // May be repeated, and takes commas.
  void set(const char* name, const char* value, std::vector<std::string>& target, const char* help);
  void integer(const char* name, std::optional<int64_t>& target, int64_t low, int64_t high,
               const char* help);
  // `parse` refuses what it cannot take.
  void custom(const char* name, const char* value,
              const std::function<void(const std::string&)>& parse, const char* help);

 private:
  CLI::App* app_;
};

// Does the command's work and returns the exit status.
using Action = std::function<int()>;

struct Command {
  const char* name;
  const char* summary;
  Action (*declare)(Options&);
};

// Parses the command line and runs the command. Bad usage or input gives a message and status 2.
int run_command_line(std::span<const Command> commands, const char* version, int argc, char** argv);

}  // namespace isadiff
