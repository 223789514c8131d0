#include <algorithm>

#include "generators/block_shapes.hpp"
#include "generators/data.hpp"
#include "generators/shapes.hpp"
#include "generators/sparse.hpp"

namespace isadiff {
namespace {

int64_t draw_images(Draw& draw) {
  if (draw.percent(1)) return 0;
  return draw.percent(4) ? draw.size(40) : draw.pick({1, 1, 1, 1, 2, 2, 3});
}

void draw_conv_operands(Case& c, std::string_view types, Draw& draw) {
  c.add_main_operands(types);
  draw_optional_operands(c, draw.pick({0, 20, 40, 60}), draw);
  // Most fast kernels quantize activations per tensor only.
  for (const char* name : {"src_zero_points", "dst_scales", "dst_zero_points"}) {
    if (Tensor* side = c.find(name); side && draw.percent(65)) std::ranges::fill(side->dims, 1);
  }
}

void draw_conv_problem(Case& c, std::string_view types, Budget budget, Draw& draw) {
  const int64_t mb = draw_images(draw);
  budget.work /= std::max<int64_t>(mb, 1);
  const bool long_window = budget.long_dim && draw.percent(60);
  const int64_t room_for_channels =
      budget.bulky ? 512 : draw.pick({long_window ? 1 : 4, 32, long_window ? 8 : 256});
  const int64_t windows = draw_windows(c, {budget.work / room_for_channels, long_window}, draw);
  const int64_t most_work = std::max<int64_t>(budget.work, budget.bulky ? 1 << 19 : 1 << 16);
  budget.long_dim &= !long_window;
  // Each element of a window serves every output channel, so channels come cheap.
  budget.work = std::min(std::max<int64_t>(budget.work / windows, 8) * 4, most_work / windows + 1);

  int64_t groups = 1;
  Dims channels{1, 1};
  switch (draw.weighted({62, 20, budget.work >= 8 ? 18 : 0})) {
    case 0:
      channels = draw_sizes(2, budget, draw);
      if (budget.bulky && budget.work >= 256) {
        const int64_t most = budget.work < 2048 ? 32 : 64;
        channels = {draw.bulky_size(most), draw.bulky_size(most)};
      } else if (draw.percent(12)) {
        channels[0] = 3;  // A network's first layer.
      }
      break;
    case 1:  // Depthwise, sometimes with a channel multiplier.
      groups = draw_sizes(1, {std::min<int64_t>(budget.work, 300), budget.long_dim}, draw)[0];
      channels[1] = draw.pick({1, 1, 1, 1, 2, 3});
      break;
    default:  // Libraries block the channels of a group by 4, 8 or 16 if they can.
      groups =
          budget.work >= 128 && draw.percent(20) ? draw.between(5, 33) : draw.pick({2, 2, 3, 4, 8});
      channels = draw_sizes(2, {budget.work / groups, budget.long_dim}, draw);
      if (groups * 16 <= budget.work && draw.percent(50))
        channels = {draw.pick({4, 8, 8, 16}), draw.pick({4, 8, 8, 16})};
  }
  c.set("mb", mb);
  c.set("groups", groups);
  c.set("ic", channels[0]);
  c.set("oc", channels[1]);
  draw_conv_operands(c, types, draw);
}

void draw_conv_block_problem(Case& c, std::string_view types, const BlockRequest& request,
                             Draw& draw) {
  for (const char* dim : {"mb", "groups", "ic", "oc"}) c.set(dim, request.get_size(dim));
  // With many channels, a wider window would multiply the cost; one class has "taps" for that.
  const bool has_few_channels = request.get_size("ic") * request.get_size("oc") < 1024;
  set_block_windows(c, request, has_few_channels ? draw.pick({2, 3}) : 1, draw);
  draw_conv_operands(c, types, draw);
}

void sparsify_conv(Case& c, Draw& draw) {
  sparsify_contraction(c, "weights", 1, c.tensor("weights").dims.size(), draw);
}

}  // namespace

OpGenerator conv_generator() {
  return {
      draw_conv_problem,
      fill_contraction,
      draw_conv_block_problem,
      sparsify_conv,
      {"src=axb weights=any dst=axb", "src=axb weights=any dst=axb", "src=axb weights=any dst=axb",
       "src=axb weights=any dst=axb", "src=axb weights=any dst=axb", "src=axb weights=any dst=axb",
       "src=any weights=any dst=any", "src=any weights=any dst=any", "src=any weights=any dst=any",
       "weights=any", "src=axb weights=xba dst=axb", "src=axb weights=axb dst=axb",
       "src=aBx8b weights=any dst=aBx8b", "src=aBx16b weights=any dst=aBx16b",
       "weights=any dst=aBx8b"},
      3};
}

}  // namespace isadiff
