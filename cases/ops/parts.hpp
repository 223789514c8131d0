// Parameters and operands that several ops have.
#pragma once

#include "cases/case.hpp"

namespace isadiff {

// Appends input, kernel, stride, dilation, pad_before and pad_after.
std::vector<ParamSpec> with_window_params(std::vector<ParamSpec> params);

// One spatial dim of a sliding window.
struct Window {
  int64_t input, kernel, stride, dilation, pad_before, pad_after;

  int64_t extent() const { return (kernel - 1) * dilation + 1; }
  int64_t padded_input() const { return pad_before + input + pad_after; }
  int64_t output() const { return (padded_input() - extent()) / stride + 1; }
};

// Refuses a window that is wider than its padded input.
std::vector<Window> windows_of(const Case& c);
void set_windows(Case& c, std::span<const Window> windows);

Dims concat(Dims head, const Dims& tail);
Dims output_sizes(const Case& c);

// Optional side operands of `parent`, which may vary along `varying_dims` only.
OperandSpec scales_of(const OperandSpec& parent, uint32_t varying_dims);
OperandSpec zero_points_of(const OperandSpec& parent, uint32_t varying_dims);

// src and dst, both of the size of the list `dims`.
std::vector<OperandSpec> same_shape_operands(const Case& c);

// The types that a bias may have, given that of src.
std::vector<DType> bias_dtypes(const Case& c);

}  // namespace isadiff
