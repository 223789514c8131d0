// Plain f32 kernels of the ops whose dst has the shape of src, with the hooks that bend them.
#pragma once

#include "plain/problem.hpp"

namespace isadiff::planted {

using Row = std::vector<float>;

inline constexpr int rank = std::tuple_size_v<Index>;

float sum_in_order(const Row& terms);

struct SameShape {
  explicit SameShape(const plugin::Call& call);

  // Applies dst's scales and zero points.
  void put(const Index& at, float value) const;
  // Each row along `axis` is replaced by what `change` makes of it, times src_scales.
  void change_rows(int axis, const std::function<void(Row&)>& change) const;

  Operand src, dst, src_scales, src_zero_points, dst_scales, dst_zero_points;
  std::function<float(float)> to_integer = [](float x) { return std::nearbyint(x); };
};

struct Softmax : SameShape {
  static constexpr const char* name = "softmax";
  static plugin::Contract contract();
  explicit Softmax(const plugin::Call& call);
  void run() const;

  int axis;
  bool logarithmic;
  std::function<float(const Row&)> top;
  std::function<float(float)> exp = [](float x) { return std::exp(x); };
  // Of e^(x - top).
  std::function<float(const Row& x, float top)> sum;
};

struct Eltwise : SameShape {
  static constexpr const char* name = "eltwise";
  static plugin::Contract contract();
  explicit Eltwise(const plugin::Call& call);
  void run() const;
  float evaluate(float x) const;

  std::string_view function;
  float alpha, beta;
  std::function<float(float)> exp = [](float x) { return std::exp(x); };
  std::function<float(float)> exp_minus_one = [](float x) { return std::expm1(x); };
  std::function<float(float)> tanh = [](float x) { return std::tanh(x); };
};

struct Reorder : SameShape {
  static constexpr const char* name = "reorder";
  static plugin::Contract contract();
  explicit Reorder(const plugin::Call& call) : SameShape(call) {}
  void run() const;

  bool copies_s32 = true;  // Else it passes through f32 even with nothing to apply.
  std::function<float(float x, float zero_point, float scale)> dequantize =
      [](float x, float zero_point, float scale) { return (x - zero_point) * scale; };
};

struct Layernorm : SameShape {
  static constexpr const char* name = "layernorm";
  static plugin::Contract contract();
  explicit Layernorm(const plugin::Call& call);
  void run() const;

  struct Moments {
    float mean = 0;
    float variance = 0;
  };

  Operand scale, shift;
  float epsilon;
  bool centred;
  std::function<Moments(const Row&)> moments;
  std::function<float(float variance)> factor;
  std::function<float(float x, float mean, float factor)> normalize =
      [](float x, float mean, float by) { return (x - mean) * by; };
};

}  // namespace isadiff::planted
