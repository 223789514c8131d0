// The arithmetic that a reference computes with, and what it gives.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "cases/accuracy.hpp"
#include "cases/case.hpp"

namespace isadiff {

// In the output's type and in row-major order.
struct ExpectedTensor {
  std::string name;
  Bytes value;  // The true result, correctly rounded.
  // The ends of the error bound; empty if every correct kernel gives `value`. For floats, a NaN in
  // `low` beside a number in `high` allows anything.
  Bytes low;
  Bytes high;
};

using Expected = std::vector<ExpectedTensor>;

// What becomes of the sum of two neighbouring int8 products that does not fit 16 bits.
enum class PairSum : uint8_t { exact, saturates, wraps };

// Which products of a convolution are neighbours. It matters only with an odd number of channels.
enum class Neighbours : uint8_t {
  in_a_tap,
  in_a_window,  // As after im2col.
  in_a_row,     // Of the window.
  down_columns,
};

// The arithmetic to compute with. By default it is right; the rest models known behaviours.
struct Model {
  Accuracy accuracy{};
  PairSum pair_sum = PairSum::exact;
  Neighbours neighbours = Neighbours::in_a_tap;
  bool pairs_restart = false;   // Halfway, as when a long sum is cut into two even blocks.
  bool shifts_weights = false;  // In s8*s8, 128 is added to them rather than to src.
  bool halved_weights = false;
  bool s32_via_f32 = false;
  bool flushes_denormals = false;
  bool reads_denormals = false;  // Then only results are flushed.

  bool operator==(const Model&) const = default;
};

// The sums of int8 products of one case, which its models largely have in common. They are found by
// whether weights are halved or shifted, what becomes of pairs, and which terms are paired.
using SumsCache = std::map<std::tuple<bool, bool, PairSum, Dims>, std::vector<double>>;

}  // namespace isadiff
