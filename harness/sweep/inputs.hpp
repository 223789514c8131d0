// Every value of a float type, or of a range of it, in ascending order and in batches.
#pragma once

#include <optional>
#include <vector>

#include "cases/tensor.hpp"

namespace isadiff {

struct Interval {
  double low = 0;
  double high = 0;
};

// "LOW:HIGH", in decimal or as hex floats.
Interval parse_interval(std::string_view text);

// Consecutive values of one kind (NaN, infinite, normal, denormal or zero), so that a contract
// takes all or none for that reason. Ranks count from the lowest negative NaN.
struct InputBatch {
  int64_t first_rank = 0;
  int64_t count = 0;
};

// Without an interval, NaNs are included. Refuses one that holds no value of the type.
std::vector<InputBatch> batches_of(DType dtype, const std::optional<Interval>& interval);

double value_at(DType dtype, int64_t rank);

// `length` elements: those of the batch, and then its last again.
Values values_of(DType dtype, InputBatch batch, int64_t length);

}  // namespace isadiff
