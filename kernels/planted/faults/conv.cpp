// Faults of an f32 conv.
#include <algorithm>

#include "faults/faults.hpp"

namespace isadiff::planted {
namespace {

bool channels_last(const Operand& tensor) {
  return tensor.strides[channel] == 1 && tensor.block == 1;
}

bool pointwise(const Conv& c) { return c.weights.count() == c.groups * c.oc * c.ic; }

const std::initializer_list<Variant<Conv>> borders{
    {"mismatch.conv_right_border_wraps_to_next_row",
     [](Conv& c) {
       if (c.stride[width] != 2) return;
       c.on_tap = [&](Tap& tap) {
         const Index next{tap.input[image], tap.input[channel], 0, tap.input[height] + 1, 0};
         if (tap.input[width] != c.src.dims[width]) return;
         if (next[height] <= 0 || next[height] >= c.src.dims[height]) return;
         tap.input = next;
         tap.in_padding = false;
       };
     }},
    {"mismatch.conv_skips_windows_wholly_in_padding",
     [](Conv& c) {
       const int64_t reach = (c.kernel[height] - 1) * c.dilation[height];
       skip_outputs(c, [&c, reach](const Index& at) {
         return at[height] * c.stride[height] + reach < c.pad_before[height];
       });
     }},
    {"mismatch.conv_first_tap_ignores_dilation",
     [](Conv& c) {
       if (c.dilation[width] == 1 || c.stride[width] == 1 || c.pad_before[width] <= 0) return;
       c.on_tap = [&](Tap& tap) {
         tap.in_padding |= tap.output[width] == 0 && tap.input[width] < c.dilation[width];
       };
     }},
    {"mismatch.conv_padding_assumed_symmetric",
     [](Conv& c) {
       if (c.pad_after[height] == c.pad_before[height] + 1) ++c.pad_before[height];
     }},
    {"mismatch.conv_only_first_block_sees_left_padding",
     [](Conv& c) {
       c.on_tap = [](Tap& tap) {
         if (tap.output[width] >= 6 && tap.input[width] < 0) tap.padding = 1;
       };
     }},
    {"mismatch.conv_width_tail_drops_bias",
     [](Conv& c) {
       const int64_t outputs = c.dst.dims[width];
       if (outputs < 28 || outputs % 14 != 1) return;
       c.on_output = [=](Output& o) { o.bias = o.at[width] == outputs - 1 ? 0 : o.bias; };
     }},
};

const std::initializer_list<Variant<Conv>> special_windows{
    {"mismatch.conv_pointwise_path_ignores_padding",
     [](Conv& c) {
       if (pointwise(c) && channels_last(c.src)) c.pad_before = {};
     }},
    {"mismatch.conv_3x3_path_ignores_dilation",
     [](Conv& c) {
       if (c.kernel[height] == 3 && c.kernel[width] == 3 && c.ic >= 8) c.dilation.fill(1);
     }},
    {"mismatch.conv_depthwise_multiplier_reads_first_channel",
     [](Conv& c) {
       if (c.ic == 1 && c.oc > 1) c.on_tap = [](Tap& tap) { tap.input[channel] = 0; };
     }},
    {"mismatch.conv_depth_uses_stride_of_height",
     [](Conv& c) {
       if (c.src.dims[depth] > 1) c.stride[depth] = c.stride[height];
     }},
    {"mismatch.conv_relu_runs_before_sum",
     [](Conv& c) {
       if (c.post_ops.size() != 2 || c.post_ops[0].step.kind != ISADIFF_POST_SUM) return;
       if (c.post_ops[1].step.kind == ISADIFF_POST_ELTWISE) std::swap(c.post_ops[0], c.post_ops[1]);
     }},
};

const std::initializer_list<Variant<Conv>> channel_indices{
    {"mismatch.conv_group_offset_rounded_to_block",
     [](Conv& c) {
       if (c.ic < 8 || c.src.block == 1) return;
       c.on_tap = [](Tap& tap) { tap.input[channel] -= tap.input[channel] % 8; };
     }},
    {"mismatch.conv_groups_share_first_bias",
     [](Conv& c) {
       if (c.oc % 8 != 0) return;
       c.on_output = [&](Output& o) { o.bias = c.bias.get({0, o.at[channel] % c.oc}); };
     }},
    {"mismatch.conv_block_of_16_taken_as_8",
     [](Conv& c) {
       if (c.src.block == 16 && c.src.dims[channel] <= 16) {
         c.src.block = 8;
         c.src.strides[channel] = 0;
       }
     }},
    {"mismatch.conv_pixel_index_in_15_bits",
     [](Conv& c) {
       c.on_tap = [&](Tap& tap) { tap.in_padding |= c.src.offset(tap.input) > INT16_MAX; };
     }},
    {"mismatch.conv_threads_split_images_by_rounding_down",
     [](Conv& c) {
       if (c.dst.dims[image] > c.threads) c.dst.dims[image] -= c.dst.dims[image] % c.threads;
     }},
    {"mismatch.conv_multiplies_padding_by_stale_pixel",
     [](Conv& c) {
       c.on_tap = [&](Tap& tap) { tap.padding = 0 * c.src.get({tap.input[image]}); };
     }},
    {"mismatch.conv_cache_key_omits_padding",
     [](Conv& c) {
       static std::array<Index, 2> key;
       static Index padding;
       const std::array now{c.src.dims, c.weights.dims};
       if (std::exchange(key, now) == now) c.pad_before = padding;
       padding = c.pad_before;
     }},
};

const std::initializer_list<Variant<Conv>> stray_pixels{
    {"memory.conv_strided_copy_reads_pixel_after_last",
     [](Conv& c) {
       if (!pointwise(c) || c.stride[width] == 1 || !channels_last(c.src)) return;
       c.src.load(c.src.offset(last_of(c.src)) + c.src.strides[width]);
     }},
    {"memory.conv_reads_row_above_first",
     [](Conv& c) {
       if (c.pad_before[height] > 1 && c.ic == 3) c.src.get({0, 0, 0, -1, 0});
     }},
    {"memory.conv_depthwise_stores_whole_vector",
     [](Conv& c) {
       if (c.ic != 1 || c.oc != 1 || c.groups % 8 == 0 || !channels_last(c.dst)) return;
       c.dst.store(c.dst.offset(last_vector(c.dst, channel, 8)) + 7, 0);
     }},
};

}  // namespace

void add_conv_faults(Kernels& kernels) {
  for (const auto& table : {borders, special_windows, channel_indices, stray_pixels}) {
    add_variants(kernels, Conv::f32_contract(), table);
  }
}

}  // namespace isadiff::planted
