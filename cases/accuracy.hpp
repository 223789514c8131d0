#pragma once

#include <map>
#include <string>

namespace isadiff {

// The error that a kernel declares for its approximations of functions such as exp.
class Accuracy {
 public:
  struct Allowance {
    double ulps = 0;
    double absolute = 0;
    bool operator==(const Allowance&) const = default;
  };

  Accuracy() = default;
  // "exp:4 log:2:1e-7 *:8"
  explicit Accuracy(std::string_view text);

  // What is declared for `function`, or else for "*", or else `usual`.
  Allowance of(std::string_view function, Allowance usual) const;
  // What is declared for `function` by name; zero if nothing is.
  Allowance get_named_allowance(std::string_view function) const;

  bool operator==(const Accuracy&) const = default;

 private:
  std::map<std::string, Allowance, std::less<>> declared_;
};

}  // namespace isadiff
