#include "cases/ops.hpp"

#include <algorithm>

#include "cases/text.hpp"

namespace isadiff {

std::span<const Op* const> all_ops() {
#define ISADIFF_ADDRESS(name) &name##_op(),
  static const std::array ops{ISADIFF_OPS(ISADIFF_ADDRESS)};
  return ops;
}

const Op& find_op(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Op* op : all_ops()) names.push_back(op->name);
  return *all_ops()[index_of_name("op", name, names)];
}

size_t index_of(const Op& op) { return std::ranges::find(all_ops(), &op) - all_ops().begin(); }

}  // namespace isadiff
