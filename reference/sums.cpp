#include "reference/sums.hpp"

#include <cstring>

#include "reference/broadcast.hpp"
#include "reference/product_core.hpp"

namespace isadiff {
namespace {

template <class T>
std::vector<T> loaded(const Tensor& tensor) {
  std::vector<T> elements(tensor.count());
  load(tensor.dtype, values_of(tensor)->data(), std::span(elements));
  return elements;
}

template <class T, class Step>
void combine_with_side(std::vector<T>& elements, const Tensor& tensor, const Tensor* side,
                       const Step& step) {
  if (!side) return;
  std::vector<double> others(elements.size());
  Broadcast(side, tensor.dims, 0).read(0, others);
  for (size_t i = 0; i < elements.size(); ++i) elements[i] = step(elements[i], others[i]);
}

template <class T>
std::vector<T> padded(std::vector<T> src, const Dims& dims, const Lowering& lowering) {
  if (lowering.padded_src_dims.empty()) return src;
  std::vector<T> copy(element_count(lowering.padded_src_dims));
  const Dims strides = Geometry(lowering.padded_src_dims, {}).strides();
  const T* row = src.data();
  for (const int64_t offset : grid_offsets({dims.begin(), dims.end() - 1}, strides)) {
    std::copy_n(row, dims.back(), &copy[lowering.padded_src_origin + offset]);
    row += dims.back();
  }
  return copy;
}

template <class T>
struct Factors {
  std::vector<T> src;
  std::vector<T> weights;

  Factors(const Case& c, const Model& model)
      : src(loaded<T>(c.tensor("src"))), weights(loaded<T>(c.tensor("weights"))) {
    if (!model.halved_weights) return;
    for (T& weight : weights) weight = std::rint(weight / 2);
  }

  template <class Multiply>
  void multiply(const Lowering& lowering, const Multiply& add) const {
    const Factor<T> a{src.data(), lowering.src};
    const Factor<T> b{weights.data(), lowering.weights};
    lowering.src_has_rows ? add(a, b) : add(b, a);
  }
};

template <class T>
std::vector<double> sum_products(const Case& c, const Lowering& lowering, const Model& model,
                                 bool absolute) {
  const Tensor& src = c.tensor("src");
  const Tensor& weights = c.tensor("weights");
  Factors<T> factors(c, model);
  const auto dequantize = [&](std::vector<T>& elements, const Tensor& tensor) {
    if (absolute) {
      for (T& element : elements) element = std::abs(element);
    }
    combine_with_side(
        elements, tensor, c.find(tensor.name + "_zero_points"),
        [=](double x, double zero) { return absolute ? x + std::abs(zero) : x - zero; });
    if (is_integer(src.dtype)) return;
    combine_with_side(
        elements, tensor, c.find(tensor.name + "_scales"),
        [=](double x, double scale) { return x * (absolute ? std::abs(scale) : scale); });
  };
  if (model.halved_weights) {
    for (T& weight : factors.weights) weight *= 2;
  }
  dequantize(factors.src, src);
  dequantize(factors.weights, weights);
  factors.src = padded(std::move(factors.src), src.dims, lowering);
  std::vector<double> sums(c.tensor("dst").count());
  factors.multiply(lowering,
                   [&](Factor<T> rows, Factor<T> columns) { add_products(rows, columns, sums); });
  return sums;
}

// x86 multiplies unsigned by signed bytes, so its kernels shift the operand that is of the wrong
// kind.
Factors<float> multiplied_bytes(const Case& c, const Lowering& lowering, const Model& model) {
  const Tensor& src = c.tensor("src");
  Factors<float> factors(c, model);
  factors.src = padded(std::move(factors.src), src.dims, lowering);
  if (model.pair_sum == PairSum::saturates && src.dtype == DType::s8) {
    for (float& element : model.shifts_weights ? factors.weights : factors.src) element += 128;
  }
  if (model.pair_sum == PairSum::saturates && c.tensor("weights").dtype == DType::u8) {
    for (float& weight : factors.weights) weight -= 128;
  }
  return factors;
}

Lowering paired(Lowering lowering, const Model& model) {
  for (Dims* depth : {&lowering.src.depth, &lowering.weights.depth}) {
    *depth = paired_terms(*depth, lowering.channels, lowering.taps_in_a_row, model);
  }
  return lowering;
}

Grain dequantized_grain(const Case& c, const std::string& name) {
  Grain grain = grain_of(c.tensor(name));
  if (const Tensor* zero_points = c.find(name + "_zero_points"))
    grain = grain + grain_of(*zero_points);
  const Tensor* scales = c.find(name + "_scales");
  return scales && !is_integer(c.tensor("src").dtype) ? grain * grain_of(*scales) : grain;
}

}  // namespace

Dims paired_terms(Dims terms, int64_t channels, int64_t taps_in_a_row, const Model& model) {
  const int64_t row = channels * taps_in_a_row;
  size_t run = terms.size();
  if (model.neighbours == Neighbours::in_a_tap) run = channels;
  if (model.neighbours == Neighbours::in_a_row) run = row;
  if (model.neighbours == Neighbours::down_columns && row > 0) {
    Dims places =
        grid_offsets({taps_in_a_row, std::ssize(terms) / row, channels}, {channels, row, 1});
    for (int64_t& place : places) place = terms[place];
    terms = std::move(places);
  }
  if (model.pairs_restart && terms.size() > longest_uncut_sum) run = (terms.size() + 1) / 2;
  Dims kept;
  for (size_t k = 0; k < terms.size(); ++k) {
    const size_t length = std::min(run, terms.size() - k / run * run);
    if (k % run < length / 2 * 2) kept.push_back(terms[k]);
  }
  return kept;
}

Sums::Sums(const Case& c, const Lowering& lowering, const Model& model)
    : case_(c), lowering_(lowering), model_(model) {
  const Grain src = dequantized_grain(c, "src");
  const Grain weights = dequantized_grain(c, "weights") + Grain{model.halved_weights ? 1.0 : 0.0};
  const double depth = lowering.src.depth.size();
  constexpr double longest_float_run = 256;
  grain_ = src * weights * Grain{depth, 1};
  exact_in_floats_ =
      src.fits(DType::f32) && weights.fits(DType::f32) &&
      (src * weights * Grain{std::min(depth, longest_float_run), 1}).fits(DType::f32);
}

std::vector<double> Sums::values(SumsCache* cache) const {
  const auto cached = [&](PairSum pair_sum, const Dims& terms, const auto& compute) {
    if (!cache) return compute();
    const bool shifted = model_.shifts_weights && pair_sum != PairSum::exact;
    std::vector<double>& sums = (*cache)[{model_.halved_weights, shifted, pair_sum, terms}];
    if (sums.empty()) sums = compute();
    return sums;
  };
  const auto exact_sums = [&] {
    return cached(PairSum::exact, {}, [&] {
      return exact_in_floats_ ? sum_products<float>(case_, lowering_, model_, false)
                              : sum_products<double>(case_, lowering_, model_, false);
    });
  };
  if (model_.pair_sum == PairSum::exact) return exact_sums();
  const Lowering pairs = paired(lowering_, model_);
  return cached(model_.pair_sum, pairs.weights.depth, [&] {
    std::vector<double> sums = exact_sums();
    multiplied_bytes(case_, lowering_, model_)
        .multiply(pairs, [&](Factor<float> rows, Factor<float> columns) {
          add_pair_losses(model_.pair_sum, rows, columns, sums);
        });
    return sums;
  });
}

std::vector<double> Sums::absolute_values() const {
  return exact_in_floats_ ? sum_products<float>(case_, lowering_, model_, true)
                          : sum_products<double>(case_, lowering_, model_, true);
}

std::optional<Pair> find_overflowing_pair(const Case& c, const Lowering& lowering,
                                          const Model& model, int64_t output) {
  const Factors<float> factors = multiplied_bytes(c, lowering, model);
  const Lowering pairs = paired(lowering, model);
  const auto src_count = static_cast<int64_t>(pairs.src.outer.size());
  const auto weights_count = static_cast<int64_t>(pairs.weights.outer.size());
  const int64_t product = output / (src_count * weights_count);
  const int64_t src_at = (pairs.src_has_rows ? output / weights_count : output) % src_count;
  const int64_t weights_at = (pairs.src_has_rows ? output : output / src_count) % weights_count;
  const auto two = [&](const std::vector<float>& elements, const FactorIndex& index, int64_t at,
                       size_t k) {
    const float* start = &elements[index.bases[product] + index.outer[at]];
    return std::array{static_cast<int>(start[index.depth[k]]),
                      static_cast<int>(start[index.depth[k + 1]])};
  };
  std::optional<Pair> worst;
  for (size_t k = 0; k < pairs.src.depth.size(); k += 2) {
    const Pair pair{two(factors.src, pairs.src, src_at, k),
                    two(factors.weights, pairs.weights, weights_at, k)};
    const bool overflows = pair.sum() > INT16_MAX || pair.sum() < INT16_MIN;
    if (overflows && (!worst || std::abs(pair.sum()) > std::abs(worst->sum()))) worst = pair;
  }
  return worst;
}

}  // namespace isadiff
