#include "reference/term_count.hpp"

#include <algorithm>

namespace isadiff {

int64_t count_nonzero_terms(const Tensor& factor, const FactorIndex& index) {
  const int64_t depth = std::ssize(index.depth);
  if (depth == 0 || factor.count() == 0) return depth;
  const Values values = values_of(factor);
  // Dense data is the common case, and its first elements identify it.
  constexpr int64_t max_sample_count = 64;
  std::array<double, max_sample_count> samples;
  const std::span sample(samples.data(), std::min(factor.count(), max_sample_count));
  load(factor.dtype, values->data(), sample);
  if (!std::ranges::contains(sample, 0.0)) return depth;

  const std::vector<double> numbers = numbers_of(factor);
  int64_t max_count = 0;
  for (const int64_t base : index.bases) {
    for (const int64_t outer : index.outer) {
      int64_t count = 0;
      for (const int64_t offset : index.depth) count += numbers[base + outer + offset] != 0 ? 1 : 0;
      if (2 * count > depth) return depth;
      max_count = std::max(max_count, count);
    }
  }
  return max_count;
}

}  // namespace isadiff
