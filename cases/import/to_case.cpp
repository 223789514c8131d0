#include "cases/import/to_case.hpp"

#include <algorithm>

#include "cases/import/attributes.hpp"
#include "cases/validate.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

constexpr std::array<Restriction, 5> common_restrictions{{
    {"attr-fpmath", "strict strict:true strict:false"},
    {"attr-acc-mode", "strict"},
    {"attr-rounding-mode", "dst:environment"},
    {"attr-scratchpad", "library user"},
    {"attr-deterministic", "true false 1 0"},
}};

void check_settings(const Problem& problem) {
  std::vector<Restriction> restrictions = problem.driver->restrictions;
  restrictions.append_range(common_restrictions);
  for (const auto& [name, value] : problem.settings) {
    const auto restriction = std::ranges::find(restrictions, name, &Restriction::setting);
    if (restriction != restrictions.end()) {
      if (!is_among(value, restriction->harmless)) refuse("has {}={:.40}", name, value);
    } else if (name.starts_with("attr") && !is_among(name, known_attributes)) {
      refuse("has the unknown attribute {:.40}", name);
    }
  }
}

}  // namespace

Case to_case(const Problem& problem) {
  check_settings(problem);
  Case c = problem.driver->build(problem);
  add_attributes(problem, c);
  if (is_among(problem.setting("inplace"), "true 1")) {
    c.in_place = true;
    if (Layout& layout = c.tensor("dst").layout; layout.any) layout = c.tensor("src").layout;
  }
  validate(c);
  return c;
}

}  // namespace isadiff::dnnl
