#include "reports/export/op_writers.hpp"

#include "cases/ops.hpp"

namespace isadiff::exporting {

#define ISADIFF_DECLARE(name) OpWriters name##_writers();
ISADIFF_OPS(ISADIFF_DECLARE)
#undef ISADIFF_DECLARE

const OpWriters& writers_of(const Op& op) {
#define ISADIFF_WRITERS(name) name##_writers(),
  static const std::array table{ISADIFF_OPS(ISADIFF_WRITERS)};
#undef ISADIFF_WRITERS
  return table[index_of(op)];
}

}  // namespace isadiff::exporting
