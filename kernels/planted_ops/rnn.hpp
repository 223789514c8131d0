// A plain rnn in f32 or on u8 data, with the hooks that bend it.
#pragma once

#include "elementwise.hpp"

namespace isadiff::planted {

struct Rnn {
  static constexpr const char* name = "rnn";
  static plugin::Contract contract();
  static plugin::Contract int8_contract();
  explicit Rnn(const plugin::Call& call);
  void run() const;

  Operand src, src_state, src_cell, weights, weights_state, weights_scales, bias;
  Operand dst, dst_state, dst_cell;
  std::string_view cell, activation, direction;
  float data_scale, data_shift;
  Row packed_weights, packed_weights_state;

  std::array<int, 4> gate_order{0, 1, 2, 3};
  int dropped_bias = -1;
  uint32_t weight_mask = ~0U;  // The bits of an f32 weight that are used.
  bool second_direction_is_backward = true;
  std::function<float(float)> tanh = [](float x) { return std::tanh(x); };
  std::function<float(float)> logistic = [](float x) { return 1 / (1 + std::exp(-x)); };
  std::function<float(float share, float a, float b)> blend = [](float share, float a, float b) {
    return share * a + (1 - share) * b;
  };
  std::function<int(int)> pair_sum;  // Exact if empty.
};

}  // namespace isadiff::planted
