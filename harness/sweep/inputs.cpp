#include "harness/sweep/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/vectorized.hpp"

namespace isadiff {
namespace {

// Large enough to hide the cost of a call, and small enough to stay in the cache.
constexpr int64_t most_inputs_in_batch = 1 << 18;

int64_t rank_count(DType dtype) { return int64_t{1} << 8 * size_of(dtype); }

template <class Bits>
void write_values(InputBatch batch, int64_t length, std::byte* elements) {
  constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  const auto first = static_cast<uint32_t>(batch.first_rank);
  const auto last = static_cast<uint32_t>(batch.count - 1);
  vectorized([=] {
    std::byte* to = elements;
    for (uint32_t i = 0, count = length; i < count; ++i, to += sizeof(Bits)) {
      const Bits rank = first + std::min(i, last);
      const Bits bits = rank & sign ? rank ^ sign : ~rank;
      std::memcpy(to, &bits, sizeof bits);
    }
  });
}

// The rank of the first value that `reached` holds for, with negative NaNs below everything.
template <class Reached>
int64_t first_rank_where(DType dtype, const Reached& reached) {
  int64_t low = 0;
  for (int64_t high = rank_count(dtype); low < high;) {
    const int64_t middle = (low + high) / 2;
    const double value = value_at(dtype, middle);
    if (std::isnan(value) ? middle >= rank_count(dtype) / 2 : reached(value)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

int64_t first_from(DType dtype, double limit) {
  return first_rank_where(dtype, [=](double value) { return value >= limit; });
}

int64_t first_past(DType dtype, double limit) {
  return first_rank_where(dtype, [=](double value) { return value > limit; });
}

}  // namespace

Interval parse_interval(std::string_view text) {
  const std::vector<std::string> ends = split(text, ":");
  const auto number = [&](size_t index) {
    char* rest = nullptr;
    const double value = std::strtod(ends[index].c_str(), &rest);
    return *rest == '\0' ? value : std::nan("");
  };
  if (ends.size() != 2 || !(number(0) <= number(1))) {
    refuse("'{}' is not LOW:HIGH with two numbers in order, such as -1:0x1p4", text);
  }
  return {number(0), number(1)};
}

std::vector<InputBatch> batches_of(DType dtype, const std::optional<Interval>& interval) {
  int64_t rank = interval ? first_from(dtype, interval->low) : 0;
  const int64_t end = interval ? first_past(dtype, interval->high) : rank_count(dtype);
  if (rank == end) refuse("--range: it holds no value of {}", name_of(dtype));
  const double normal = info(dtype).smallest_normal;
  const std::array kinds_begin{
      first_from(dtype, -HUGE_VAL), first_past(dtype, -HUGE_VAL), first_past(dtype, -normal),
      first_from(dtype, 0),         first_past(dtype, 0),         first_from(dtype, normal),
      first_from(dtype, HUGE_VAL),  first_past(dtype, HUGE_VAL),  rank_count(dtype)};
  std::vector<InputBatch> batches;
  while (rank < end) {
    const int64_t next =
        std::min({rank + most_inputs_in_batch, end, *std::ranges::upper_bound(kinds_begin, rank)});
    batches.push_back({rank, next - rank});
    rank = next;
  }
  return batches;
}

double value_at(DType dtype, int64_t rank) {
  return load(dtype, values_of(dtype, {rank, 1}, 1)->data(), 0);
}

Values values_of(DType dtype, InputBatch batch, int64_t length) {
  Bytes bytes(length * size_of(dtype));
  (size_of(dtype) == 2 ? write_values<uint16_t> : write_values<uint32_t>)(batch, length,
                                                                          bytes.data());
  return share(std::move(bytes));
}

}  // namespace isadiff
