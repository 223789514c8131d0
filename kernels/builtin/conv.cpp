// Convolution as a matrix product: one row of gathered src for each output pixel.
#include <algorithm>

#include "contractions.hpp"
#include "core/multiply.hpp"
#include "core/scratch.hpp"
#include "epilogue.hpp"

namespace isadiff::builtin {
namespace {

constexpr int kChannelDim = 1;
constexpr int kFirstSpatialDim = 2;

// Stored is float, or uint8_t for bytes of either sign.
template <class Stored>
class Convolution {
 public:
  Convolution(const TileKernel& kernel, const plugin::Call& call)
      : kernel_(kernel),
        src_(call.tensor("src")),
        weights_(call.tensor("weights")),
        dst_(call.tensor("dst")),
        src_zero_points_(call.find("src_zero_points")),
        epilogue_(call, kChannelDim),
        stride_(call.sizes("stride")),
        dilation_(call.sizes("dilation")),
        pad_before_(call.sizes("pad_before")),
        ic_(call.size("ic")),
        oc_(call.size("oc")),
        // Bytes pair up within a tap, never across two.
        tap_size_(sizeof(Stored) == 1 ? round_up(ic_, 2) : ic_),
        taps_(spatial_size(weights_)),
        depth_(taps_ * tap_size_) {
    epilogue_.weights_scales = epilogue_.weights_scales.with_dims_swapped(0, kChannelDim);
  }

  void run_group(int64_t group) const {
    constexpr int64_t kBlockPixels = 192;
    thread_local Scratch<Stored> values;
    thread_local Scratch<uint32_t> totals;
    int64_t pixels = dst_.dims[0] * spatial_size(dst_);
    const int64_t block = std::min(pixels, kBlockPixels);
    Stored* filters = values.reserve((oc_ + block) * depth_);
    Stored* patches = filters + oc_ * depth_;
    uint32_t* sums = totals.reserve((block + taps_) * oc_);
    uint32_t* tap_offsets = sums + block * oc_;

    gather_filters(group, filters);
    if (src_zero_points_) find_tap_offsets(group, filters, tap_offsets);
    Index gathered{};
    gathered[kChannelDim] = group * oc_;
    for (Index pixel = gathered; pixels > 0; pixels -= block) {
      const int64_t rows = std::min(block, pixels);
      for (int64_t row = 0; row < rows; ++row, next_pixel(gathered)) {
        gather_patch(group, gathered, patches + row * depth_);
      }
      multiply(kernel_, {rows,
                         oc_,
                         depth_,
                         {element_of(src_.dtype), patches, depth_, 1},
                         {element_of(weights_.dtype), filters, 1, depth_},
                         sums,
                         oc_});
      for (int64_t row = 0; row < rows; ++row, next_pixel(pixel)) {
        if (src_zero_points_) subtract_tap_offsets(pixel, tap_offsets, sums + row * oc_);
        epilogue_.apply(pixel, oc_, sums + row * oc_);
      }
    }
  }

 private:
  static int64_t spatial_size(const isadiff_tensor& tensor) {
    int64_t size = 1;
    for (int dim = kFirstSpatialDim; dim < tensor.rank; ++dim) size *= tensor.dims[dim];
    return size;
  }

  void next_pixel(Index& pixel) const {
    if (!advance(pixel, dst_.dims, kFirstSpatialDim, dst_.rank)) ++pixel[0];
  }

  // Calls action(tap number, offset in src) for each tap of `pixel` that is not in the padding.
  template <class Action>
  void for_each_tap(const Index& pixel, const Action& action, int dim = kFirstSpatialDim,
                    int64_t tap = 0, int64_t offset = 0) const {
    const int axis = dim - kFirstSpatialDim;
    int64_t place = pixel[dim] * stride_[axis] - pad_before_[axis];
    tap *= weights_.dims[dim];
    for (const int64_t end = tap + weights_.dims[dim]; tap < end; ++tap, place += dilation_[axis]) {
      if (place < 0 || place >= src_.dims[dim]) continue;
      if (dim + 1 == src_.rank) {
        action(tap, offset + place * src_.strides[dim]);
      } else {
        for_each_tap(pixel, action, dim + 1, tap, offset + place * src_.strides[dim]);
      }
    }
  }

  void gather_channels(const isadiff_tensor& tensor, int64_t offset, Stored* __restrict to) const {
    const Stored* from = static_cast<const Stored*>(tensor.data) + offset;
    const int64_t stride = tensor.strides[kChannelDim];
    for (int64_t channel = 0; channel < ic_; ++channel) to[channel] = from[channel * stride];
  }

  // [output channel][tap][input channel]
  void gather_filters(int64_t group, Stored* filters) const {
    std::fill_n(filters, oc_ * depth_, Stored{});
    Index place{};
    for (int64_t tap = 0; tap < taps_; ++tap) {
      int64_t offset = group * oc_ * weights_.strides[0];
      for (int dim = kFirstSpatialDim; dim < weights_.rank; ++dim) {
        offset += place[dim] * weights_.strides[dim];
      }
      for (int64_t out = 0; out < oc_; ++out, offset += weights_.strides[0]) {
        gather_channels(weights_, offset, filters + out * depth_ + tap * tap_size_);
      }
      advance(place, weights_.dims, kFirstSpatialDim, weights_.rank);
    }
  }

  void gather_patch(int64_t group, const Index& pixel, Stored* patch) const {
    std::fill_n(patch, depth_, Stored{});
    const int64_t start = pixel[0] * src_.strides[0] + group * ic_ * src_.strides[kChannelDim];
    for_each_tap(pixel, [&](int64_t tap, int64_t offset) {
      gather_channels(src_, start + offset, patch + tap * tap_size_);
    });
  }

  // What the src zero points add to each [tap][output channel]. Padding adds nothing, so a pixel
  // takes back only the taps that it has.
  void find_tap_offsets(int64_t group, const Stored* filters, uint32_t* offsets) const {
    const ZeroPoints zero_points = src_zero_points_.zero_points({0, group * ic_}, kChannelDim);
    for (int64_t tap = 0; tap < taps_; ++tap) {
      for (int64_t out = 0; out < oc_; ++out) {
        const auto* weights =
            reinterpret_cast<const int8_t*>(filters + out * depth_ + tap * tap_size_);
        uint32_t total = 0;
        for (int64_t in = 0; in < ic_; ++in) {
          total += static_cast<uint32_t>(zero_points[in]) * static_cast<uint32_t>(weights[in]);
        }
        offsets[tap * oc_ + out] = total;
      }
    }
  }

  void subtract_tap_offsets(const Index& pixel, const uint32_t* offsets, uint32_t* sums) const {
    for_each_tap(pixel, [&](int64_t tap, int64_t) {
      for (int64_t out = 0; out < oc_; ++out) sums[out] -= offsets[tap * oc_ + out];
    });
  }

  const TileKernel& kernel_;
  const isadiff_tensor &src_, &weights_, &dst_;
  Operand src_zero_points_;
  Epilogue epilogue_;
  std::vector<int64_t> stride_, dilation_, pad_before_;
  int64_t ic_, oc_, tap_size_, taps_, depth_;
};

template <class Stored>
void run_groups(const TileKernel& kernel, const plugin::Call& call) {
  const Convolution<Stored> convolution(kernel, call);
  const int64_t groups = call.size("groups");
  for (int64_t group = 0; group < groups; ++group) convolution.run_group(group);
}

}  // namespace

void run_conv(const TileKernel& kernel, const plugin::Call& call) {
  if (is_empty(call.tensor("dst"))) return;
  call.tensor("src").dtype == ISADIFF_F32 ? run_groups<float>(kernel, call)
                                          : run_groups<uint8_t>(kernel, call);
}

}  // namespace isadiff::builtin
