// A case as a C++ program that needs only the library under test. It exits with 0 if the library
// is right, and otherwise prints the wrong values or the bad access.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cases/case.hpp"
#include "cases/tier.hpp"

namespace isadiff {

// In row-major order. The ends of the bound are empty if only `value` is right.
struct RightOutput {
  std::string name;
  Bytes value, low, high;
};

struct Reproduction {
  Case c;  // Every input has data.
  std::vector<RightOutput> outputs;
  std::string kernel{};  // For gemm on oneDNN; "" picks one that fits.
  std::optional<Tier> tier{};
  std::string tolerance{};  // That replaces the derived bounds, with its source; "" if none does.
};

// Both refuse a case that the library has no call for.
std::string onednn_program(const Reproduction& reproducer);
std::string cblas_program(const Reproduction& reproducer);

}  // namespace isadiff
