// The linear part of an rnn: how its data is stored, and the products that feed its gates.
#pragma once

#include <vector>

#include "cases/ops/rnn.hpp"
#include "reference/bounded.hpp"

namespace isadiff {

// One row for each item of the batch.
struct BoundedMatrix {
  std::vector<double> values;
  std::vector<double> bounds;

  explicit BoundedMatrix(size_t count = 0) : values(count), bounds(count) {}
  size_t size() const { return values.size(); }
  Bounded operator[](size_t i) const { return {values[i], bounds[i]}; }
};

// The matrix of element(0) to element(count - 1).
template <class Element>
BoundedMatrix tabulate(size_t count, const Element& element) {
  BoundedMatrix matrix(count);
  for (size_t i = 0; i < count; ++i) {
    const Bounded x = element(i);
    matrix.values[i] = x.value;
    matrix.bounds[i] = settled(x.bound);
  }
  return matrix;
}

// Between steps and layers, data is held in src's type: as it is for f32, quantized for u8.
class RnnData {
 public:
  RnnData(const Case& c, const Rounding& rounding);

  Bounded stored(Bounded real) const;
  Bounded real(Bounded stored) const;

  bool quantized;
  double scale;
  double shift;

 private:
  Rounding rounding_;
};

// `weights` or `weights_state`.
class RnnWeights {
 public:
  RnnWeights(const Case& c, const Model& model, std::string_view name);

  // Stored data times one gate's weights, in real units. `stack` counts layers and directions. The
  // bound holds also if all the terms of the gate, its bias too, are added in one sum.
  BoundedMatrix times(const BoundedMatrix& stored, int64_t stack, int64_t gate) const;

  // The error of such a sum, relative to the sum of the absolute values of its terms.
  double sum_error() const { return sum_error_; }

 private:
  RnnShape shape_;
  Rounding rounding_;
  RnnData data_;
  PairSum pair_sum_;
  bool pairs_restart_;
  int64_t depth_;
  double sum_error_;
  std::vector<double> weights_;
  std::vector<double> magnitudes_;
  std::vector<float> bytes_;         // The weights again, for a model of overflow.
  std::vector<double> scales_;       // By gate and hidden channel.
  std::vector<double> column_sums_;  // By stack, gate and hidden channel.
};

}  // namespace isadiff
