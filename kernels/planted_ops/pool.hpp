// A plain f32 pool, with the hooks that bend it.
#pragma once

#include "elementwise.hpp"

namespace isadiff::planted {

struct Pool {
  static constexpr const char* name = "pool";
  static plugin::Contract contract();
  explicit Pool(const plugin::Call& call);
  void run() const;

  // The values in the window of one output, without the padding.
  Row window(const Index& at) const;

  Operand src, dst;
  Index kernel, stride, dilation, pad_before;
  std::string_view algorithm;
  float lowest = -INFINITY;
  std::function<float(const Row& values, float divisor)> average =
      [](const Row& values, float divisor) { return sum_in_order(values) / divisor; };
};

}  // namespace isadiff::planted
