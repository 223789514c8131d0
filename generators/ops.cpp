#include "generators/ops.hpp"

#include <array>

namespace isadiff {

const OpGenerator& generator_of(const Op& op) {
#define ISADIFF_ROW(name) name##_generator(),
  static const std::array generators{ISADIFF_OPS(ISADIFF_ROW)};
  return generators[index_of(op)];
}

}  // namespace isadiff
