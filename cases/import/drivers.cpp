#include "cases/import/drivers.hpp"

#include <algorithm>

#include "cases/ops.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {

#define ISADIFF_DECLARE(name) std::vector<Driver> name##_drivers();
ISADIFF_OPS(ISADIFF_DECLARE)
#undef ISADIFF_DECLARE

std::span<const Driver> drivers() {
  static const std::vector<Driver> table = [] {
    std::vector<Driver> all;
#define ISADIFF_APPEND(name) std::ranges::move(name##_drivers(), std::back_inserter(all));
    ISADIFF_OPS(ISADIFF_APPEND)
#undef ISADIFF_APPEND
    return all;
  }();
  return table;
}

const Driver* find_driver(std::string_view name) {
  const auto found = std::ranges::find(drivers(), name, &Driver::name);
  return found == drivers().end() ? nullptr : &*found;
}

bool is_driver_name(std::string_view name) {
  return find_driver(name) ||
         is_among(name,
                  "binary bnorm brgemm concat deconv gnorm graph lrn prelu reduction "
                  "resampling sdpa shuffle sum zeropad");
}

const Choice& choice_of(const Case& c, std::string_view param) {
  for (const Driver& driver : drivers()) {
    if (driver.op != c.op->name) continue;
    for (const Choice& choice : driver.choices) {
      if (choice.param == param && choice.ours == c.choice(param)) return choice;
    }
  }
  refuse("oneDNN has no {} with the {} {}", c.op->name, param, c.choice(param));
}

}  // namespace isadiff::dnnl
