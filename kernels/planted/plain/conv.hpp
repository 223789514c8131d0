#pragma once

#include "plain/problem.hpp"

namespace isadiff::planted {

// The dims of src and dst. A conv with fewer spatial dims has size 1 along the first.
inline constexpr int image = 0;
inline constexpr int channel = 1;
inline constexpr int depth = 2;
inline constexpr int height = 3;
inline constexpr int width = 4;

// One place of the window, just before its channels are read.
struct Tap {
  Index output;  // Its channel is the first of the group.
  Index input;
  bool in_padding;
  double padding = 0;
};

struct Conv : Problem {
  static constexpr const char* name = "conv";
  static plugin::Contract f32_contract();
  static plugin::Contract int8_contract();

  explicit Conv(const plugin::Call& call);
  void run() const;

  int64_t groups, ic, oc;
  Index kernel, stride, dilation, pad_before, pad_after;  // By spatial dim.
  std::function<void(Tap&)> on_tap;

 private:
  std::vector<double> packed_weights() const;
  void gather_window(const Index& output, int64_t group, double* window) const;
};

}  // namespace isadiff::planted
