#include "generators/block_shapes.hpp"

#include <algorithm>

#include "cases/allowed_values.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

int64_t find_allowed_size(const Contract& contract, std::string_view param, int64_t size) {
  const ParamSpec& spec = *std::ranges::find(contract.op().params, param, &ParamSpec::name);
  return AllowedValues::for_param(contract, spec).find_nearest(size).value_or(size);
}

size_t find_allowed_rank(const Contract& contract, size_t rank) {
  return AllowedValues::for_rank(contract).find_nearest(rank).value_or(rank);
}

// `rank` sizes whose product is at least `total`: about equal, or all 1 but the last.
Dims factor_size(int64_t total, size_t rank, bool is_balanced) {
  const auto raise_to_rank = [&](int64_t base) { return element_count(Dims(rank, base)); };
  int64_t side = 1;
  while (is_balanced && raise_to_rank(side + 1) <= total) ++side;
  Dims sizes(rank, side);
  const int64_t leading_count = raise_to_rank(side) / side;
  sizes.back() = (total + leading_count - 1) / leading_count;
  return sizes;
}

}  // namespace

void set_block_windows(Case& c, const BlockRequest& request, int64_t default_kernel, Draw& draw) {
  const Contract& contract = request.contract;
  // Kernels block either the width or all pixels, so rounds alternate between rows and squares.
  const bool is_balanced = request.round % 2 == 1 || draw.percent(request.is_retry ? 50 : 0);
  const bool has_height = request.get_size("height") > 1;
  const size_t preferred_rank = is_balanced || has_height ? 2 : draw.between(1, 2);
  const size_t rank =
      find_allowed_rank(contract, request.round > 1 && draw.percent(15) ? 3 : preferred_rank);
  Dims outputs = factor_size(request.get_size("pixels"), rank, is_balanced);
  if (has_height && rank > 1) {
    outputs[rank - 2] = request.get_size("height");
    outputs[rank - 1] = request.get_size("width");
  }
  const int64_t taps = request.get_size("taps");
  constexpr int64_t max_small_taps = 32;
  Dims kernel = factor_size(taps, rank, is_balanced);
  if (taps <= max_small_taps) {
    for (size_t dim = 0; dim < rank; ++dim) {
      const bool is_used = dim + 1 == rank || (dim + 2 == rank && outputs[dim] > 1);
      kernel[dim] = is_used ? (taps > 1 ? 3 : default_kernel) : 1;
    }
  }
  const int64_t stride =
      find_allowed_size(contract, "stride", request.round > 1 && draw.percent(20) ? 2 : 1);
  const int64_t dilation = find_allowed_size(contract, "dilation", 1);
  const bool is_padded = taps <= max_small_taps && draw.percent(50);
  std::vector<Window> windows;
  for (size_t dim = 0; dim < rank; ++dim) {
    Window window{0, find_allowed_size(contract, "kernel", kernel[dim]), stride, dilation, 0, 0};
    window.pad_before =
        find_allowed_size(contract, "pad_before", is_padded ? (window.extent() - 1) / 2 : 0);
    window.pad_after =
        find_allowed_size(contract, "pad_after", is_padded ? window.extent() / 2 : 0);
    window.input = std::max<int64_t>(
        1, (outputs[dim] - 1) * stride + window.extent() - window.pad_before - window.pad_after);
    windows.push_back(window);
  }
  set_windows(c, windows);
}

int64_t set_block_dims(Case& c, const BlockRequest& request, Draw& draw) {
  Dims dims;
  int64_t axis = 0;
  for (const char* dim : {"outer", "middle", "axis", "inner", "last"}) {
    if (dim == std::string_view("axis")) axis = std::ssize(dims);
    const bool precedes_middle = dims.empty() && request.get_size("middle") > 1;
    if (request.get_size(dim) > 1 || precedes_middle) dims.push_back(request.get_size(dim));
  }
  const size_t rank = find_allowed_rank(request.contract, dims.size() + (draw.percent(25) ? 1 : 0));
  while (dims.size() < rank) {
    // The first and last sizes stay at the ends unless a limit on the axis needs otherwise.
    const int64_t index = request.is_retry && draw.percent(50) ? draw.between(0, std::ssize(dims))
                                                               : std::ssize(dims) - 1;
    dims.insert(dims.begin() + index, 1);
    if (index <= axis) ++axis;
  }
  c.set_list("dims", dims);
  return axis;
}

}  // namespace isadiff
