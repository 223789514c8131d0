// Plain data is small positive integers that differ between neighbouring elements. It exposes a
// wrong index or a dropped term, and contains no value of any value class.
#pragma once

#include <set>

#include "cases/contract.hpp"

namespace isadiff {

// Which inputs of a case hold plain data. The data is a function of the case's shapes and `seed`.
struct PlainData {
  bool all_inputs = false;
  std::set<std::string> operands{};
  uint32_t seed = 0;

  // Regenerates those inputs. Earlier calls are included only with `all_inputs`.
  Case apply(Case c, const Contract& contract) const;
};

}  // namespace isadiff
