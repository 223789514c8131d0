#include "generators/data.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace isadiff {
namespace {

double power_of_two(int64_t exponent) { return std::ldexp(1.0, static_cast<int>(exponent)); }

int bits_of(double count) {
  return std::bit_width(static_cast<uint64_t>(std::max(count, 1.0)) - 1);
}

// Multiples of size / 2^bits, from -size or 0 to size.
Fill dyadic(int bits, double size, bool positive, Draw& draw) {
  return {FillKind::steps, positive ? 0 : -size, size, size / power_of_two(bits), draw.seed()};
}

// Powers of two and their small multiples keep exact data exact, and make ties.
Fill scales_near(double size, bool exact, Draw& draw) {
  if (!exact) return {FillKind::uniform, size / 2, size * 2, 1, draw.seed()};
  const double top = draw.pick({1, 2, 2, 4});
  return {FillKind::steps, size, size * top, size, draw.seed()};
}

void fill_if_present(Case& c, const char* name, const Fill& fill) {
  if (Tensor* tensor = c.find(name); tensor && c.reads(*tensor)) tensor->data = fill;
}

// Returns the usual size of an output.
double fill_float_factors(Case& c, DataStyle style, Draw& draw) {
  Tensor& src = c.tensor("src");
  Tensor& weights = c.tensor("weights");
  const double depth = std::max(1.0, c.op->work_per_output(c));
  const bool narrow = src.dtype == DType::f16;
  if (style != DataStyle::exact) {
    const int64_t most_bits = narrow ? 2 : (draw.percent(8) && !is_integer(weights.dtype) ? 70 : 8);
    const double size = power_of_two(draw.between(-most_bits, most_bits));
    src.data = draw_fill(src.dtype, style, size, draw);
    weights.data = draw_fill(weights.dtype, style, 1 / size, draw);
    return power_of_two(bits_of(depth) / 2);
  }
  // As many bits as can be summed exactly, shared unevenly, so that lost precision shows too.
  const bool plain = c.tensors.size() == 3 && !c.reads_dst();
  const int precision = src.dtype == DType::f64 ? 53 : 24;
  const int spare = std::max(0, precision - bits_of(depth) - (plain ? 2 : 6));
  const int most = std::min(info(src.dtype).precision, 29);
  const bool positive = draw.percent(20);
  if (is_integer(weights.dtype)) {
    src.data = dyadic(std::clamp(spare - 11, 0, most), 2, positive, draw);
    weights.data = draw_fill(weights.dtype, DataStyle::realistic, 1, draw);
    return 4;
  }
  const int src_bits = draw.percent(50) ? spare / 2 : draw.between(std::min(spare, 1), spare);
  src.data = dyadic(std::min(src_bits, most), 2, positive, draw);
  weights.data = dyadic(std::min(spare - src_bits, most), 2, positive, draw);
  return 4;
}

double fill_integer_factors(Case& c, DataStyle style, Draw& draw) {
  Tensor& src = c.tensor("src");
  Tensor& weights = c.tensor("weights");
  Fill of_src =
      draw_fill(src.dtype, style == DataStyle::exact ? DataStyle::realistic : style, 1, draw);
  Fill of_weights =
      draw_fill(weights.dtype, style == DataStyle::exact ? DataStyle::realistic : style, 1, draw);
  if (style == DataStyle::exact) {
    // No pair can leave 16 bits, and halving even weights loses nothing.
    const bool unsigned_weights = weights.dtype == DType::u8;
    if (src.dtype == DType::u8 && draw.percent(40)) {
      of_src.high = draw.pick({3, 127, 127});
    } else {
      const double half = draw.pick({4, 64, 64});
      const double middle = unsigned_weights ? 128 : 0;
      of_weights.step = src.dtype == DType::s8 ? 2 : 1;
      of_weights.low = middle - half;
      of_weights.high = middle + half - of_weights.step;
    }
  }
  const double depth = std::max(1.0, c.op->work_per_output(c));
  // Only products of one sign take a sum past 2^24, or a sum of one factor past 2^15.
  if (style != DataStyle::exact && depth >= 256 && draw.percent(50)) {
    for (Fill* fill : {&of_src, &of_weights}) {
      const DTypeInfo& type = info((fill == &of_src ? src : weights).dtype);
      const double low = type.lowest < 0 && draw.percent(50) ? type.lowest : type.highest - 15;
      *fill = {FillKind::steps, low, low + 15, 1, fill->seed};
    }
  }
  // Sums stay inside s32, which kernels cannot be asked to exceed.
  if (const double most = std::floor(0x1p30 / 400 / depth); most < 384) {
    of_weights = {FillKind::steps, weights.dtype == DType::u8 ? 0 : -std::floor(most / 3),
                  std::floor(most / 3), 1, of_weights.seed};
  }
  src.data = of_src;
  weights.data = of_weights;
  const double largest =
      std::max(-of_src.low, of_src.high) * std::max(-of_weights.low, of_weights.high);
  return power_of_two(bits_of(largest / 3) + bits_of(depth) / 2);
}

}  // namespace

Fill draw_fill(DType dtype, DataStyle style, double size, Draw& draw) {
  const DTypeInfo& type = info(dtype);
  const uint32_t seed = draw.seed();
  if (is_integer(dtype)) {
    const bool whole = dtype != DType::s32 || style == DataStyle::extreme;
    const double low = whole ? type.lowest : -std::ceil(std::min(size * 256, 0x1p30));
    const double high = whole ? type.highest : -low;
    if (style != DataStyle::extreme) return {FillKind::steps, low, high, 1, seed};
    switch (draw.weighted({50, 15, 15, 20})) {
      case 0:
        return {FillKind::extremes, low, high, 1, seed};
      case 1:
        return constant_fill(low == 0 ? high : low);
      case 2:
        return constant_fill(high);
      default:
        return {FillKind::steps, std::ceil(high * 0.75), high, 1, seed};
    }
  }
  if (style == DataStyle::exact) return dyadic(std::min(type.precision, 6), size, false, draw);
  if (style == DataStyle::extreme) {
    const double spread = power_of_two(dtype == DType::f16 ? 5 : draw.pick({8, 20, 40}));
    if (draw.percent(70)) return {FillKind::binades, -spread, spread, 1 / spread, seed};
    return {FillKind::uniform, spread / 2, spread, 1, seed};
  }
  switch (draw.weighted({45, 30, 25})) {
    case 0:
      return {FillKind::uniform, -size, size, 1, seed};
    case 1:
      return {FillKind::bell, -3 * size, 3 * size, 1, seed};
    default:
      return {FillKind::uniform, 0, size, 1, seed};
  }
}

void fill_contraction(Case& c, DataStyle style, Draw& draw) {
  const bool integer = is_integer(c.tensor("src").dtype);
  double size = integer ? fill_integer_factors(c, style, draw) : fill_float_factors(c, style, draw);
  const bool exact = style == DataStyle::exact || (integer && draw.percent(40));

  // The first scales that there are bring the results into the range of an 8-bit dst.
  double excess = integer ? std::max(1.0, size / draw.pick({16, 64, 64, 256})) : 1;
  // Or far beyond it, where a narrower step on the way may wrap rather than saturate.
  if (integer && draw.percent(8)) excess = size / draw.pick({0x1p17, 0x1p33});
  for (const char* name : {"weights_scales", "src_scales"}) {
    if (!c.find(name)) continue;
    fill_if_present(c, name, scales_near(integer ? 1 / excess : 0x1p-6, exact, draw));
    size /= std::exchange(excess, 1);
  }
  Fill of_dst_scales = scales_near(excess * draw.pick({0.5, 1.0, 2.0}), exact, draw);
  if (exact) of_dst_scales.high = std::min(of_dst_scales.high, 2 * of_dst_scales.low);
  fill_if_present(c, "dst_scales", of_dst_scales);
  // Without scales, only small values keep an 8-bit dst from saturating everywhere.
  if (excess > 1 && !c.find("dst_scales") && size_of(c.tensor("dst").dtype) == 1 &&
      draw.percent(70)) {
    for (const char* name : {"src", "weights"}) {
      const double low = c.tensor(name).dtype == DType::u8 ? 0 : -4;
      fill_if_present(c, name, {FillKind::steps, low, 4, name[0] == 'w' ? 2.0 : 1.0, draw.seed()});
    }
    size = 32;
  }
  for (const char* name : {"bias", "dst"}) {
    const Tensor* addend = c.find(name);
    if (!addend) continue;
    constexpr double largest_s32_addend = 0x1p28;
    const double of_s32 = std::min(draw.percent(10) ? HUGE_VAL : size, largest_s32_addend) / 256;
    const double scaled = addend->dtype == DType::s32 ? of_s32 : std::min(size, 0x1p14);
    fill_if_present(
        c, name,
        draw_fill(addend->dtype, exact ? DataStyle::exact : DataStyle::realistic, scaled, draw));
  }
  // Mostly zeros, on which kernels take short cuts. Large cases are too rare to spend on that.
  if (draw.percent(4) && c.work() < 1 << 22) {
    const char* name = draw.pick({"src", "weights"});
    fill_if_present(c, name, {FillKind::steps, 0, draw.pick({0.0, 2.0}), 2, draw.seed()});
  }
}

void fill_rest(Case& c, DataStyle style, Draw& draw) {
  const bool exact = style == DataStyle::exact;
  for (size_t position = 0; position < c.post_ops.size(); ++position) {
    Tensor* divisor = c.find(post_operand_name(position));
    if (c.post_ops[position].function == Function::div && !divisor->has_data()) {
      divisor->data = Fill{FillKind::steps, 1, 8, 1, draw.seed()};
    }
  }
  for (Tensor& tensor : c.tensors) {
    if (tensor.has_data() || !c.reads(tensor)) continue;
    if (tensor.name.ends_with("_scales")) {
      tensor.data = scales_near(draw.pick({0.25, 0.5, 1.0}), exact, draw);
    } else if (tensor.name.ends_with("_zero_points")) {
      const DType parent = c.tensor(tensor.name.substr(0, tensor.name.find('_'))).dtype;
      const double low = parent == DType::u8 ? 0 : -128;
      const bool small = draw.percent(50);
      const FillKind kind = draw.percent(25) ? FillKind::extremes : FillKind::steps;
      tensor.data = Fill{kind, small ? low / 16 : low, small ? 8 : low + 255, 1, draw.seed()};
    } else if (is_integer(tensor.dtype) && tensor.name.starts_with("post")) {
      tensor.data =
          Fill{FillKind::steps, tensor.dtype == DType::u8 ? 0.0 : -9.0, 9, 1, draw.seed()};
    } else {
      tensor.data = draw_fill(tensor.dtype, exact ? style : DataStyle::realistic, 2, draw);
    }
  }
}

}  // namespace isadiff
