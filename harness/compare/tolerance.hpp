#pragma once

#include <cstdint>
#include <optional>

namespace isadiff {

// With none of atol, rtol and ulp, an element must lie in its derived bound; where there is no
// reference to derive one from, it must be equal. With any of them, they decide in its place: the
// element passes if |expected - got| <= atol + rtol * |expected|, or if it is within `ulp`.
struct Tolerance {
  std::optional<double> atol{};
  std::optional<double> rtol{};
  std::optional<double> ulp{};
  std::optional<double> mismatch_rate{};  // The share of elements that may fail.
  std::optional<double> max_outlier{};    // The largest relative error that those may have.
  std::optional<double> report_limit{};   // Samples to keep; 10 if not set.
  bool bit_exact = false;                 // Even the sign of zero must match.
  bool wrap_around = false;               // For integers, the highest is next to the lowest.

  // Whether it can change a verdict of the default comparison.
  bool has_limits() const { return atol || rtol || ulp || mismatch_rate || max_outlier; }

  bool operator==(const Tolerance&) const = default;
};

}  // namespace isadiff
