// A layer of a quantized model, as far as overflow is concerned.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "cases/dtype.hpp"
#include "cases/layout.hpp"

namespace isadiff {

// The quantized values, before any zero point is subtracted: that is what kernels multiply.
struct ActivationRange {
  int low = 0;
  int high = 255;

  DType dtype() const { return low < 0 ? DType::s8 : DType::u8; }
  // The instruction takes unsigned activations, so kernels add this to signed ones.
  int shift() const { return low < 0 ? 128 : 0; }
};

inline constexpr ActivationRange signed_activations{-128, 127};

struct Layer {
  std::string name{};
  std::string unchecked{};  // Why nothing can be said. Then there are no weights.
  Dims dims{};              // Outputs, the inputs of one group, and a convolution's kernel.
  Bytes weights{};          // int8, row-major.
  std::optional<int64_t> groups{};
  Dims stride{}, dilation{}, pad_before{}, pad_after{};  // Each is empty if the file does not say.
  std::string auto_pad{};  // ONNX's SAME_UPPER or SAME_LOWER, which depend on the input's size.
  bool float_activations = false;
  std::optional<ActivationRange> activations{};
  std::optional<double> activation_scale{};
  double activation_zero_point = 0;

  int64_t outputs() const { return dims[0]; }
  int64_t inputs() const { return dims[1]; }
  int64_t taps() const { return element_count({dims.begin() + 2, dims.end()}); }
  bool is_convolution() const { return dims.size() > 2; }
  // Filters of one channel count as such unless the groups say otherwise.
  bool is_depthwise() const {
    return is_convolution() && inputs() == 1 && outputs() > 1 &&
           groups.value_or(outputs()) == outputs();
  }
  ActivationRange range() const { return activations.value_or(ActivationRange{}); }

  // `order` tells how `stored` is laid out, with o for outputs, i for inputs and x for the kernel.
  void set_weights(std::span<const std::byte> stored, const Dims& stored_dims,
                   std::string_view order);
};

using LayerVisitor = std::function<void(Layer)>;

// "hwio" gives "xio", and "oi" gives "oix".
std::string parse_weight_order(std::string_view text);

ActivationRange parse_activation_range(std::string_view text);

}  // namespace isadiff
