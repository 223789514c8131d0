#include <algorithm>

#include "cases/vectorized.hpp"
#include "reference/bounded.hpp"
#include "reference/elementary.hpp"
#include "reference/functions.hpp"
#include "reference/ops.hpp"
#include "reference/rows.hpp"

namespace isadiff {
namespace {

struct Softmax {
  Rounding rounding;
  Accuracy::Allowance of_exp;
  Accuracy::Allowance of_log;
  bool logarithmic;

  // The relative error of e^distance. The distance from the maximum is rounded when it is formed,
  // and again when it is multiplied by log2(e), which is rounded itself.
  double term_error(double distance) const {
    return (3 * lesser(-distance, elementary::Exponential::limit) + 2 * of_exp.ulps) *
           rounding.unit;
  }

  // The relative error of adding up `terms`, the largest of which is 1. An addition errs by at most
  // its smaller operand, so terms below one rounding cost only their own sum. Each other term may
  // also rescale a running sum, with an exp and a product, and so may the merging of vector lanes.
  double get_summation_error(std::span<const double> terms, double sum) const {
    constexpr double merge_roundings = 8;
    const double unit = rounding.unit;
    const double of_all_terms = (terms.size() - 1) * unit;
    if (terms.size() <= merge_roundings) return of_all_terms;
    const double significant_count =
        sum_of(terms.size(), [=](size_t i) { return terms[i] >= unit ? 1.0 : 0.0; });
    const double negligible_sum =
        sum_of(terms.size(), [=](size_t i) { return terms[i] >= unit ? 0.0 : terms[i]; });
    const double roundings = significant_count * (2 + 2 * of_exp.ulps) + merge_roundings;
    return lesser(roundings * unit + 2 * negligible_sum / sum, of_all_terms);
  }

  void operator()(std::span<double> values, std::span<double> bounds) const {
    const size_t count = values.size();
    double* const x = values.data();
    double* const terms = bounds.data();
    const double top = fold(
        count, -HUGE_VAL, [=](size_t i) { return x[i]; },
        [](double a, double b) { return greater(a, b); });
    for (size_t i = 0; i < count; ++i) {
      x[i] -= top;
      terms[i] = elementary::exp(x[i]);
    }
    const double sum = sum_of(count, [=](size_t i) { return terms[i]; });
    if (std::isnan(sum)) {
      std::ranges::fill(values, sum);
      std::ranges::fill(bounds, unbounded);
      return;
    }
    const double of_terms = sum_of(count, [&](size_t i) { return terms[i] * term_error(x[i]); });
    const double sum_error =
        (of_terms + count * of_exp.absolute) / sum + get_summation_error(bounds, sum);
    logarithmic ? subtract_log(values, bounds, sum, sum_error)
                : divide(values, bounds, sum, sum_error);
  }

  // `bounds` comes with the terms of the sum.
  void divide(std::span<double> values, std::span<double> bounds, double sum,
              double sum_error) const {
    const double reciprocal = 1 / sum;
    const double shared = sum_error + 2 * rounding.unit;
    const double absolute = of_exp.absolute * reciprocal + of_exp.ulps * f32_ulp(0);
    for (size_t i = 0; i < values.size(); ++i) {
      const double value = bounds[i] * reciprocal;
      const double bound = value * growth(term_error(values[i]) + shared) + absolute;
      bounds[i] = settled(bound + underflow_of(rounding, {value, bound}));
      values[i] = value;
    }
  }

  void subtract_log(std::span<double> values, std::span<double> bounds, double sum,
                    double sum_error) const {
    const double log = elementary::log(sum);
    const double of_sum = growth(sum_error) + of_log.absolute +
                          of_log.ulps * f32_ulp(greater(log, std::numbers::ln2));
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] -= log;
      bounds[i] = of_sum + 2 * rounding.unit * lesser(-values[i], rounding.largest);
    }
  }
};

Expected compute_softmax(const Case& c, const Model& model) {
  const auto rank = static_cast<int64_t>(c.list_length());
  const Softmax softmax{Rounding(c, model), allowance_for(Function::exp, model.accuracy),
                        allowance_for(Function::log, model.accuracy),
                        c.choice("algorithm") == "log_softmax"};
  return map_rows(c, model, (c.size("axis") + rank) % rank,
                  [&](std::span<double> values, std::span<double> bounds) {
                    vectorized([&] { Softmax{softmax}(values, bounds); });
                  });
}

}  // namespace

OpReference softmax_reference() { return {compute_softmax}; }

}  // namespace isadiff
