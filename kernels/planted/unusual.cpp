// The target `unusual`: right kernels that round in uncommon ways. An alarm on one is a false one.
#include <algorithm>
#include <numeric>

#include "plain/conv.hpp"
#include "plain/gemm.hpp"

namespace isadiff::planted {
namespace {

float product(Line a, Line b, size_t i) { return static_cast<float>(a[i] * b[i]); }

float sum_onto(float sum, Line a, Line b) {
  for (size_t i = 0; i < a.size(); ++i) sum += product(a, b, i);
  return sum;
}

float reversed(Line a, Line b) {
  float sum = 0;
  for (size_t i = a.size(); i-- > 0;) sum += product(a, b, i);
  return sum;
}

float pairwise(Line a, Line b) {
  if (a.size() <= 2) return sum_onto(0, a, b);
  const size_t half = a.size() / 2;
  return pairwise(a.first(half), b) + pairwise(a.subspan(half), b.subspan(half));
}

float fused_in_lanes(Line a, Line b) {
  std::array<float, 8> lanes{};
  for (size_t i = 0; i < a.size(); ++i) lanes[i % 8] = std::fmaf(a[i], b[i], lanes[i % 8]);
  return std::accumulate(lanes.begin(), lanes.end(), 0.0F);
}

float kahan(Line a, Line b) {
  float sum = 0;
  float lost = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const float term = product(a, b, i) - lost;
    const float next = sum + term;
    lost = std::isfinite(next) ? (next - sum) - term : 0;
    sum = next;
  }
  return sum;
}

// The order with the largest partial sums.
float signs_apart(Line a, Line b) {
  std::array<float, 2> sums{};
  for (size_t i = 0; i < a.size(); ++i) sums[a[i] * b[i] < 0] += product(a, b, i);
  return sums[0] + sums[1];
}

void split_k_among_threads(Problem& problem) {
  problem.dot = [slices = problem.threads + 1](Line a, Line b) {
    float sum = 0;
    for (int64_t slice = 0; slice < slices; ++slice) {
      const size_t begin = a.size() * slice / slices;
      const size_t end = a.size() * (slice + 1) / slices;
      sum += sum_onto(0, a.subspan(begin, end - begin), b.subspan(begin));
    }
    return sum;
  };
}

// As netlib's sgemm does: each product, with alpha folded into a factor, is added to beta * dst.
void accumulate_onto_dst(Gemm& g) {
  if (g.alpha == 0) return;
  g.on_output = [](Output& o) {
    float sum = static_cast<float>(o.kept) + static_cast<float>(o.bias);
    for (size_t i = 0; i < o.a.size(); ++i) {
      sum += static_cast<float>(o.scale * o.a[i]) * static_cast<float>(o.b[i]);
    }
    o = {.at = o.at, .a = o.a, .b = o.b, .sum = sum, .scale = 1, .bias = 0, .kept = 0};
  };
}

void start_from_bias(Conv& c) {
  c.on_output = [](Output& o) { o.sum = sum_onto(std::exchange(o.bias, 0), o.a, o.b); };
}

// Scales as vector code does, in f32, where the plain kernel has f64.
void requantize_in_f32(Problem& problem) {
  if (!problem.src_scales && !problem.weights_scales) return;
  problem.on_output = [](Output& o) {
    o.sum = static_cast<float>(o.sum) * static_cast<float>(std::exchange(o.scale, 1));
  };
}

std::vector<plugin::Kernel> kernels() {
  std::vector<plugin::Kernel> rows;
  add_variants<Gemm>(rows, Gemm::f32_contract(),
                     {{"gemm_in_f64", [](Gemm&) {}},
                      {"gemm_reversed", [](Gemm& g) { g.dot = reversed; }},
                      {"gemm_pairwise", [](Gemm& g) { g.dot = pairwise; }},
                      {"gemm_fused_in_lanes", [](Gemm& g) { g.dot = fused_in_lanes; }},
                      {"gemm_kahan", [](Gemm& g) { g.dot = kahan; }},
                      {"gemm_signs_apart", [](Gemm& g) { g.dot = signs_apart; }},
                      {"gemm_split_k", [](Gemm& g) { split_k_among_threads(g); }},
                      {"gemm_onto_dst", accumulate_onto_dst}});
  add_variants<Conv>(rows, Conv::f32_contract(),
                     {{"conv_in_f64", [](Conv&) {}},
                      {"conv_reversed", [](Conv& c) { c.dot = reversed; }},
                      {"conv_from_bias", start_from_bias}});
  add_variants<Gemm>(rows, Gemm::int8_contract(),
                     {{"gemm_int8_in_f64", [](Gemm&) {}},
                      {"gemm_int8_scaled_in_f32", [](Gemm& g) { requantize_in_f32(g); }}});
  add_variants<Conv>(rows, Conv::int8_contract(),
                     {{"conv_int8_in_f64", [](Conv&) {}},
                      {"conv_int8_scaled_in_f32", [](Conv& c) { requantize_in_f32(c); }}});
  return rows;
}

}  // namespace
}  // namespace isadiff::planted

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::planted::kernels());
  return plugin.get();
}
