#include "harness/sweep/errors.hpp"

#include <algorithm>
#include <bit>

#include "cases/vectorized.hpp"
#include "reference/bounded.hpp"

namespace isadiff {
namespace {

using Column = std::array<double, Truth::capacity>;

// Returns the largest. Infinity counts as the number after the type's highest, so a result that
// rightly overflows is off by half an ulp at most. Where anything is allowed, there is no error.
double measure_ulps(DType dtype, const Truth& truth, const Column& got, Column& ulps) {
  const DTypeInfo& type = info(dtype);
  const double infinity = type.highest + ulp_at(dtype, type.highest);
  const double ulps_per_binade = std::ldexp(0.5, type.precision);
  int64_t most = 0;
  vectorized([&, infinity, ulps_per_binade, bottom = type.smallest_normal, top = type.highest] {
    const auto held = [=](double x) { return greater(-infinity, lesser(infinity, x)); };
    int64_t largest = 0;
    for (int64_t i = 0, count = truth.count; i < count; ++i) {
      const double expected = truth.values[i];
      const double binade = power_of_two_below(lesser(greater(std::abs(expected), bottom), top));
      const double error = std::abs(held(got[i]) - held(expected)) / binade * ulps_per_binade;
      const double nans = (std::isnan(got[i]) ? 1.0 : 0.0) + (std::isnan(expected) ? 1.0 : 0.0);
      const double allowed = nans == 2 ? unbounded : truth.bounds[i];
      ulps[i] = allowed == unbounded ? 0 : settled(error);
    }
    // Errors are never negative, so their bits are in their order.
    for (int64_t i = 0, count = truth.count; i < count; ++i)
      largest = std::max(largest, std::bit_cast<int64_t>(ulps[i]));
    most = largest;
  });
  return std::bit_cast<double>(most);
}

// As in a case, the ends of the bound are rounded to the type.
bool is_within(DType dtype, double expected, double bound, double got) {
  return std::abs(got - expected) <= bound ||
         (round_to(dtype, expected - bound) <= got && got <= round_to(dtype, expected + bound));
}

size_t ulp_bucket(double ulps) {
  size_t bucket = 0;
  for (double top = 0.5; ulps > top && bucket + 1 < ErrorTally::buckets; top *= 2) ++bucket;
  return bucket;
}

}  // namespace

void WorstMisses::add(const Miss& miss) {
  const auto key = [](const Miss& other) { return std::pair(-other.ulps, other.rank); };
  misses_.insert(std::ranges::upper_bound(misses_, key(miss), {}, key), miss);
  if (misses_.size() > limit_) misses_.pop_back();
}

void ErrorTally::add(const Truth& truth, const std::byte* results) {
  Column got;
  Column ulps;
  load(dtype, results, std::span(got.data(), truth.count));
  const double most = measure_ulps(dtype, truth, got, ulps);
  checked += truth.count;
  histogram[0] += truth.count;
  const double unremarkable = std::min({0.5, worst.threshold(), allowed_ulps.value_or(0.5)});
  if (most <= unremarkable) return;
  for (int64_t i = 0; i < truth.count; ++i) {
    if (ulps[i] <= unremarkable) continue;
    const Miss miss{truth.first_rank + i, ulps[i], truth.values[i], got[i]};
    --histogram[0];
    ++histogram[ulp_bucket(miss.ulps)];
    if (miss.ulps > worst.threshold()) worst.add(miss);
    const bool is_in_bound =
        miss.ulps <= 0.5 || is_within(dtype, miss.expected, truth.bounds[i], miss.got);
    if (allowed_ulps ? miss.ulps <= *allowed_ulps : is_in_bound) {
      dependent_pass_count += !is_in_bound;
      continue;
    }
    ++failing;
    if (miss.ulps > worst_failing.threshold()) worst_failing.add(miss);
  }
}

void ErrorTally::merge(const ErrorTally& other) {
  checked += other.checked;
  failing += other.failing;
  dependent_pass_count += other.dependent_pass_count;
  for (size_t bucket = 0; bucket < buckets; ++bucket) histogram[bucket] += other.histogram[bucket];
  for (const Miss& miss : other.worst.misses()) worst.add(miss);
  for (const Miss& miss : other.worst_failing.misses()) worst_failing.add(miss);
}

}  // namespace isadiff
