#include <algorithm>

#include "cases/ops/parts.hpp"
#include "reference/ops.hpp"

namespace isadiff {
namespace {

// One product for each image and group. With output channels as rows and output positions as
// columns, the results come in dst's own order.
Lowering lower_conv(const Case& c) {
  const int64_t groups = c.size("groups");
  const int64_t ic = c.size("ic");
  const int64_t oc = c.size("oc");
  const Dims kernel = c.sizes("kernel");
  const int64_t taps = element_count(kernel);
  const std::vector<Window> windows = windows_of(c);

  Lowering lowering{.src = {},
                    .weights = {},
                    .src_has_rows = false,
                    .channels = ic,
                    .taps_in_a_row = kernel.back()};
  Dims padded{c.size("mb"), groups * ic};
  for (const Window& window : windows) {
    padded.push_back(std::max<int64_t>(window.pad_before, 0) + window.input +
                     std::max<int64_t>(window.pad_after, 0));
  }
  const Dims strides = Geometry(padded, {}).strides();
  Dims position_steps;
  Dims tap_steps;
  int64_t cropped = 0;
  for (size_t dim = 0; dim < windows.size(); ++dim) {
    const int64_t stride = strides[2 + dim];
    position_steps.push_back(windows[dim].stride * stride);
    tap_steps.push_back(windows[dim].dilation * stride);
    lowering.padded_src_origin += std::max<int64_t>(windows[dim].pad_before, 0) * stride;
    cropped += std::max<int64_t>(-windows[dim].pad_before, 0) * stride;
  }
  if (padded != c.tensor("src").dims) lowering.padded_src_dims = padded;

  const Dims series{c.size("mb"), groups};
  lowering.src = {grid_offsets(series, {strides[0], ic * strides[1]}),
                  grid_offsets(output_sizes(c), position_steps),
                  grid_offsets(concat(kernel, {ic}), concat(tap_steps, {strides[1]}))};
  for (int64_t& base : lowering.src.bases) base += cropped;
  lowering.weights = {grid_offsets(series, {0, oc * ic * taps}), grid_offsets({oc}, {ic * taps}),
                      grid_offsets({taps, ic}, {1, taps})};
  if (const Tensor* scales = c.find("weights_scales")) {
    lowering.weights_scales_dims = concat({1, scales->count()}, Dims(windows.size(), 1));
  }
  return lowering;
}

}  // namespace

OpReference conv_reference() { return {.lower = lower_conv}; }

}  // namespace isadiff
