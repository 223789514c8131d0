// The word `not(A,B,...)` of a contract's limits: it excludes the cases that satisfy every listed
// condition, and admits those that satisfy only some.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cases/condition.hpp"

namespace isadiff {

struct Exclusion {
  // Throws InputError unless `text` is `not(...)` around valid, comma-separated conditions of `op`.
  Exclusion(std::string_view text, const Op& op);

  // A condition on an operand that `c` lacks is false here, so that it excludes nothing.
  bool matches(const Case& c) const;

  std::string text;
  std::vector<Condition> conditions;
};

// These two partition the words of `limits`.
std::vector<Exclusion> parse_exclusions(std::string_view limits, const Op& op);
std::vector<std::string> split_without_exclusions(std::string_view limits);

}  // namespace isadiff
