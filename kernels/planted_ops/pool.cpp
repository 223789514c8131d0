#include "pool.hpp"

#include <algorithm>

namespace isadiff::planted {
namespace {

constexpr int first_spatial = 2;

}  // namespace

plugin::Contract Pool::contract() {
  return {.types = "f32 s8 u8",
          .options = "* -post_ops -threads -implementations",
          .layouts = "permuted padded"};
}

Pool::Pool(const plugin::Call& call)
    : src(call.find("src"), first_spatial),
      dst(call.find("dst"), first_spatial),
      kernel(by_spatial_dim(call, "kernel", 1)),
      stride(by_spatial_dim(call, "stride", 1)),
      dilation(by_spatial_dim(call, "dilation", 1)),
      pad_before(by_spatial_dim(call, "pad_before", 0)),
      algorithm(call.choice("algorithm")) {}

Row Pool::window(const Index& at) const {
  Row values;
  Index tap{};
  do {
    Index input = at;
    bool inside = true;
    for (int dim = first_spatial; dim < rank; ++dim) {
      input[dim] = at[dim] * stride[dim] + tap[dim] * dilation[dim] - pad_before[dim];
      inside &= input[dim] >= 0 && input[dim] < src.dims[dim];
    }
    if (inside) values.push_back(src.get(input));
  } while (advance(tap, kernel, first_spatial, rank));
  return values;
}

void Pool::run() const {
  const float taps = kernel[2] * kernel[3] * kernel[4];
  Index at{};
  do {
    const Row values = window(at);
    float result = lowest;
    if (algorithm == "max") {
      for (const float value : values) result = std::max(result, value);
    } else {
      result = average(values, algorithm == "average" ? values.size() : taps);
    }
    dst.store(dst.offset(at), dst.dtype == ISADIFF_F32 ? result : std::nearbyint(result));
  } while (advance(at, dst.dims, 0, rank));
}

}  // namespace isadiff::planted
