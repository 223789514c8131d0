// How far one kernel's results are from the true values of a function.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "cases/dtype.hpp"

namespace isadiff {

// The true values for a few consecutive inputs, and the errors that a kernel may have on them.
struct Truth {
  static constexpr int64_t capacity = 512;
  int64_t first_rank = 0;
  int64_t count = 0;
  std::array<double, capacity> values;
  std::array<double, capacity> bounds;
};

struct Miss {
  int64_t rank = 0;  // Of the input.
  double ulps = 0;
  double expected = 0;
  double got = 0;
};

// The largest errors; among equal ones, those of the lowest inputs.
class WorstMisses {
 public:
  explicit WorstMisses(size_t limit) : limit_(limit) {}

  // A miss of a later input than any so far has to exceed this to be kept.
  double threshold() const { return misses_.size() < limit_ ? 0 : misses_.back().ulps; }
  void add(const Miss& miss);
  const std::vector<Miss>& misses() const { return misses_; }

 private:
  size_t limit_;
  std::vector<Miss> misses_;
};

struct ErrorTally {
  // Bucket b counts errors up to 2^(b-1) ulps that fit no earlier one; the last, all the rest.
  static constexpr size_t buckets = 14;

  // Given `allowed_ulps`, that decides what fails, in place of the bounds. `limit` is at least 1.
  ErrorTally(DType dtype, std::optional<double> allowed_ulps, size_t limit)
      : dtype(dtype), allowed_ulps(allowed_ulps), worst(limit), worst_failing(limit) {}

  // Inputs come in ascending order.
  void add(const Truth& truth, const std::byte* results);
  void merge(const ErrorTally& other);

  DType dtype;
  std::optional<double> allowed_ulps;
  int64_t checked = 0;
  int64_t failing = 0;
  int64_t dependent_pass_count = 0;  // Within `allowed_ulps`, but outside the bounds.
  std::array<int64_t, buckets> histogram{};
  WorstMisses worst;
  WorstMisses worst_failing;
};

}  // namespace isadiff
