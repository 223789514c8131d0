// Selects the tolerance from exactly one source: the limit flags, else --tolerances, else the
// ISADIFF_* variables. --report-limit changes no verdict and is independent of that choice.
#pragma once

#include <string>

#include "harness/cli/options.hpp"
#include "harness/compare/tolerance_rules.hpp"

namespace isadiff {

class ToleranceOptions {
 public:
  void declare(Options& options);

  // Reads the variables and the file.
  ToleranceRules rules() const;

  // Flags that give the same rules without the variables, for a command to paste.
  std::string as_arguments() const;

 private:
  std::string file() const;
  ToleranceRules read_rules() const;

  // The value of `setting` if it comes from its variable.
  std::optional<double> read_variable(const ToleranceSetting& setting) const;

  Tolerance flags_;
  std::string file_;
};

}  // namespace isadiff
