#include "reference/behaviours.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reference/ops.hpp"
#include "reference/sums.hpp"

namespace isadiff {
namespace {

std::optional<Pair> pair_behind(const Case& c, const Model& model, const Comparison& comparison) {
  const auto lower = reference_of(*c.op).lower;
  if (!lower || comparison.tensor != "dst") return std::nullopt;
  const Dims strides = Geometry(c.tensor("dst").dims, {}).strides();
  int64_t output = 0;
  for (size_t dim = 0; dim < strides.size(); ++dim)
    output += comparison.worst.index.at(dim) * strides[dim];
  return find_overflowing_pair(c, lower(c), model, output);
}

std::string overflow_cause(const Case& c, const Model& model, const Comparison& comparison) {
  const bool wraps = model.pair_sum == PairSum::wraps;
  const char* where = wraps ? "a 16-bit multiply-accumulate" : "vpmaddubsw (tiers without VNNI)";
  const std::optional<Pair> pair = pair_behind(c, model, comparison);
  if (!pair) return fmt::format("sums of neighbouring products leave 16 bits in {}", where);
  const int kept =
      wraps ? static_cast<int16_t>(pair->sum()) : std::clamp(pair->sum(), INT16_MIN, INT16_MAX);
  std::string cause =
      fmt::format("{}*{} + {}*{} = {} {} to {} in {}", pair->src[0], pair->weights[0], pair->src[1],
                  pair->weights[1], pair->sum(), wraps ? "wraps" : "saturates", kept, where);
  if (!wraps && c.tensor("src").dtype == DType::s8)
    cause +=
        model.shifts_weights ? ", after adding 128 to the weights" : ", after adding 128 to src";
  if (!wraps && c.tensor("weights").dtype == DType::u8)
    cause += ", after taking 128 off the weights";
  return cause;
}

std::string range_without_overflow(const Case& c, const Model& model) {
  if (model.pair_sum == PairSum::wraps) return "weights in -127..127";
  if (model.shifts_weights) return "activations in -64..63";
  if (c.tensor("weights").dtype == DType::u8) return "weights in 64..191 or activations in 0..127";
  return c.tensor("src").dtype == DType::u8 ? "weights in -64..63 or activations in 0..127"
                                            : "weights in -64..63";
}

// With an even number of channels, or one tap, all ways to order a window make the same pairs.
std::vector<Neighbours> other_neighbours(const Case& c) {
  const auto lower = reference_of(*c.op).lower;
  if (!lower) return {};
  const Lowering lowering = lower(c);
  if (lowering.channels % 2 == 0 || lowering.channels == std::ssize(lowering.src.depth)) return {};
  return {Neighbours::in_a_window, Neighbours::in_a_row, Neighbours::down_columns};
}

// Overflows that need different advice are different findings.
const char* kind_of_overflow(const Model& model) {
  if (model.pair_sum == PairSum::wraps) return "16-bit wrap";
  return model.shifts_weights ? "shifted weights" : "";
}

}  // namespace

std::vector<Behaviour> behaviours_for(const Case& c, const Accuracy& accuracy) {
  const Tensor* weights = c.find("weights");
  const DType src = c.tensor("src").dtype;
  std::vector<Behaviour> behaviours;
  if (weights && is_integer(src) && is_integer(weights->dtype)) {
    behaviours.push_back({Verdict::overflow, {.pair_sum = PairSum::saturates}});
    if (src == DType::s8) behaviours.push_back({Verdict::halved_weights, {.halved_weights = true}});
    for (const Neighbours neighbours : other_neighbours(c)) {
      behaviours.push_back(
          {Verdict::overflow, {.pair_sum = PairSum::saturates, .neighbours = neighbours}});
    }
    if (c.op->work_per_output(c) > longest_uncut_sum) {
      behaviours.push_back(
          {Verdict::overflow, {.pair_sum = PairSum::saturates, .pairs_restart = true}});
    }
    if (src == DType::s8) {
      behaviours.push_back({Verdict::overflow, {.pair_sum = PairSum::wraps}});
      behaviours.push_back(
          {Verdict::overflow, {.pair_sum = PairSum::saturates, .shifts_weights = true}});
    }
  }
  if (c.tensor("dst").dtype == DType::s32) {
    // It comes on top of the others as well.
    std::vector<Behaviour> rounded = behaviours;
    behaviours.push_back({Verdict::s32_via_f32, {.s32_via_f32 = true}});
    for (Behaviour& behaviour : rounded) behaviour.model.s32_via_f32 = true;
    behaviours.append_range(rounded);
  }
  if (!is_integer(src) || !is_integer(c.tensor("dst").dtype)) {
    behaviours.push_back({Verdict::flushed, {.flushes_denormals = true}});
    behaviours.push_back({Verdict::flushed, {.flushes_denormals = true, .reads_denormals = true}});
  }
  for (Behaviour& behaviour : behaviours) behaviour.model.accuracy = accuracy;
  return behaviours;
}

Explanation explain(const Behaviour& behaviour, const Case& c, const Comparison& comparison) {
  switch (behaviour.verdict) {
    case Verdict::overflow:
      return {overflow_cause(c, behaviour.model, comparison),
              range_without_overflow(c, behaviour.model) + ", or with isadiff::exact_gemm",
              kind_of_overflow(behaviour.model)};
    case Verdict::halved_weights:
      return {
          "each weight w acts as 2*round(w/2), which keeps s8*s8 pairs inside 16 bits without "
          "VNNI",
          "u8 activations, or even weights"};
    case Verdict::s32_via_f32:
      return {"the s32 result passes through f32, which has 24 bits and stops at 2147483520",
              "results within 2^24"};
    default:
      return {"denormal inputs or results are taken as zero",
              "values above the smallest normal number"};
  }
}

}  // namespace isadiff
