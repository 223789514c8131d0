// Whole cases, valid and inside a contract.
#pragma once

#include <rapidcheck/Random.h>

#include <vector>

#include "cases/contract.hpp"
#include "generators/ops.hpp"

namespace rc {
template <typename T>
class Gen;
}

namespace isadiff {

enum class Scale : uint8_t { small, mixed, large, huge };
inline constexpr std::array<std::string_view, 4> scale_names{"small", "mixed", "large", "huge"};

class CaseGenerator {
 public:
  // Draws within each of `contracts` in turn, and only the listed `types` unless that is empty.
  CaseGenerator(const std::vector<const Contract*>& contracts,
                const std::vector<std::string>& types, Scale scale = Scale::mixed);

  // True if no contract takes any of the types.
  bool empty() const { return ops_.empty(); }

  Scale get_scale() const { return scale_; }

  // Each contract that has any of the listed types, with those types.
  using TypesByContract = std::vector<std::pair<const Contract*, std::vector<std::string_view>>>;
  const TypesByContract& get_types_by_contract() const { return types_by_contract_; }

  // Is it of an op and types that were asked for?
  bool makes(const Case& c) const;

  // A function of its arguments and the constructor's alone. Thread-safe.
  Case at(uint64_t seed, uint64_t index) const;
  Case operator()(const rc::Random& random) const;

  // For rc::check; it shrinks by the edits of simplify.hpp.
  rc::Gen<Case> gen() const;

 private:
  struct Domain {
    const Contract* contract;
    std::vector<std::string_view> types;  // Each as often as it should be drawn.
  };
  std::vector<std::vector<Domain>> ops_;
  TypesByContract types_by_contract_;
  Scale scale_;
};

// Replaces the data of every input.
void refill(Case& c, DataStyle style, const Contract& contract, Draw& draw);

// Gives data to the inputs that have none, as those of a log. Fill 0 is the most revealing: exact
// for floats, so that any difference is a fault, and the whole range for integers.
Case with_fill(Case c, uint64_t fill);
bool lacks_data(const Case& c);

}  // namespace isadiff
