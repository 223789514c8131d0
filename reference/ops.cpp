#include "reference/ops.hpp"

#include <array>

namespace isadiff {

const OpReference& reference_of(const Op& op) {
#define ISADIFF_ROW(name) name##_reference(),
  static const std::array references{ISADIFF_OPS(ISADIFF_ROW)};
  return references[index_of(op)];
}

}  // namespace isadiff
