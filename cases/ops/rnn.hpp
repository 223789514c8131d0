#pragma once

#include "cases/case.hpp"

namespace isadiff {

// The sizes of an rnn case, with those that follow from its choices.
struct RnnShape {
  explicit RnnShape(const Case& c);

  int64_t layers, steps, mb, channels, hidden;
  int64_t directions, gates, bias_gates;
};

}  // namespace isadiff
