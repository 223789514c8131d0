#include "plain/conv.hpp"

namespace isadiff::planted {
namespace {

constexpr const char* layouts = "permuted padded src=permuted|padded|aBx8b|aBx16b";

}  // namespace

plugin::Contract Conv::f32_contract() {
  return {.types = "f32",
          .options = "* -implementations",
          .layouts = layouts,
          .limits = post_op_limits};
}

plugin::Contract Conv::int8_contract() {
  return {.types = "u8s8* s8s8*", .options = "* -implementations -post_ops", .layouts = layouts};
}

Conv::Conv(const plugin::Call& call)
    : Problem(call, 2),
      groups(call.size("groups")),
      ic(call.size("ic")),
      oc(call.size("oc")),
      kernel(by_spatial_dim(call, "kernel", 1)),
      stride(by_spatial_dim(call, "stride", 1)),
      dilation(by_spatial_dim(call, "dilation", 1)),
      pad_before(by_spatial_dim(call, "pad_before", 0)),
      pad_after(by_spatial_dim(call, "pad_after", 0)) {
  // These are looked up by the index of an output.
  std::swap(weights_scales.strides[0], weights_scales.strides[channel]);
}

// Channels are innermost, here and in windows.
std::vector<double> Conv::packed_weights() const {
  std::vector<double> packed;
  for (Index at{}; at[0] < groups * oc; ++at[0]) {
    do {
      for (Index in = at; in[channel] < ic; ++in[channel]) packed.push_back(weights.get(in));
    } while (advance(at, kernel, depth, width + 1));
  }
  return packed;
}

void Conv::gather_window(const Index& output, int64_t group, double* window) const {
  Index place{};
  do {
    Tap tap{.output = output, .input = {output[image], group * ic}, .in_padding = false};
    for (const int dim : {depth, height, width}) {
      tap.input[dim] = output[dim] * stride[dim] + place[dim] * dilation[dim] - pad_before[dim];
      tap.in_padding |= tap.input[dim] < 0 || tap.input[dim] >= src.dims[dim];
    }
    if (on_tap) on_tap(tap);
    for (int64_t done = 0; done < ic; ++done, ++tap.input[channel]) {
      *window++ =
          tap.in_padding ? tap.padding : src.get(tap.input) - src_zero_points.get(tap.input);
    }
  } while (advance(place, kernel, depth, width + 1));
}

void Conv::run() const {
  const std::vector<double> filters = packed_weights();
  std::vector<double> window(filters.size() / (groups * oc));
  for (Index first{}; first[image] < dst.dims[image]; ++first[image]) {
    for (int64_t group = 0; group < groups; ++group) {
      first[channel] = group * oc;
      do {
        gather_window(first, group, window.data());
        for (Index at = first; at[channel] < first[channel] + oc; ++at[channel]) {
          finish(at, window, Line(filters).subspan(at[channel] * window.size(), window.size()));
        }
      } while (advance(first, dst.dims, depth, width + 1));
    }
  }
}

}  // namespace isadiff::planted
