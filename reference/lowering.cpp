#include "reference/lowering.hpp"

namespace isadiff {

Dims grid_offsets(const Dims& counts, const Dims& steps) {
  Dims offsets(element_count(counts));
  if (offsets.empty()) return offsets;
  int64_t done = 1;
  for (size_t dim = counts.size(); dim-- > 0; done *= counts[dim]) {
    for (int64_t i = done; i < done * counts[dim]; ++i) offsets[i] = offsets[i - done] + steps[dim];
  }
  return offsets;
}

}  // namespace isadiff
