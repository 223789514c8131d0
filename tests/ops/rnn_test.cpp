// Holds the rnn reference to the textbook formulas, one batch item and one unit at a time.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cases/case_file.hpp"
#include "cases/ops/rnn.hpp"
#include "cases/validate.hpp"
#include "generators/data.hpp"
#include "reference/reference.hpp"

namespace isadiff {
namespace {

class PlainRnn {
 public:
  using Vector = std::vector<double>;

  explicit PlainRnn(const Case& c)
      : case_(c), shape_(c), quantized_(is_integer(c.tensor("src").dtype)) {
    for (const Tensor& tensor : c.tensors) {
      numbers_[tensor.name] = c.reads(tensor) ? numbers_of(tensor) : Vector(tensor.count());
    }
    for (int64_t item = 0; item < shape_.mb; ++item) {
      for (int64_t direction = 0; direction < shape_.directions; ++direction) run(item, direction);
    }
  }

  // Before it is rounded to the output's type.
  Vector output(const std::string& name) const {
    Vector values = numbers_.at(name);
    if (!is_integer(case_.tensor(name).dtype)) return values;
    for (double& value : values) value = unrounded_byte(value);
    return values;
  }

 private:
  static double logistic(double x) { return 1 / (1 + std::exp(-x)); }

  double unrounded_byte(double x) const {
    return x * case_.real("data_scale") + case_.real("data_shift");
  }
  double real(double stored) const {
    return (stored - case_.real("data_shift")) / case_.real("data_scale");
  }
  double as_stored(double x) const {
    return quantized_ ? real(std::clamp(std::rint(unrounded_byte(x)), 0.0, 255.0)) : x;
  }

  // Null if the case lacks the operand. Dims of size 1 broadcast.
  double* element(const std::string& name, const Dims& at) {
    const Tensor* tensor = case_.find(name);
    if (!tensor) return nullptr;
    int64_t flat = 0;
    for (size_t dim = 0; dim < at.size(); ++dim)
      flat = flat * tensor->dims[dim] + at[dim] % tensor->dims[dim];
    return &numbers_[name][flat];
  }

  // Real values along the last dim, or zeros for an absent operand.
  Vector read_row(const std::string& name, Dims at, int64_t length) {
    Vector row(length);
    for (at.push_back(0); case_.find(name) && at.back() < length; ++at.back()) {
      const double value = *element(name, at);
      row[at.back()] = is_integer(case_.tensor(name).dtype) ? real(value) : value;
    }
    return row;
  }

  void add_row(const std::string& name, Dims at, const Vector& row, int64_t first = 0) {
    if (!case_.find(name)) return;
    for (at.push_back(first); const double value : row) {
      *element(name, at) += value;
      ++at.back();
    }
  }

  double dot(const std::string& weights, const Vector& x, int64_t gate, int64_t unit) {
    double sum = 0;
    for (int64_t i = 0; i < std::ssize(x); ++i)
      sum += x[i] * *element(weights, {layer_, direction_, i, gate, unit});
    const double* scale = element("weights_scales", {0, 0, 0, gate, unit});
    return scale ? sum * *scale : sum;
  }

  double bias(int64_t gate, int64_t unit) {
    const double* value = element("bias", {layer_, direction_, gate, unit});
    return value ? *value : 0;
  }

  Vector next_state(const Vector& x, const Vector& h, Vector& memory) {
    const std::string_view cell = case_.choice("cell");
    const std::string_view activation = case_.choice("activation");
    const auto gate = [&](int64_t index, int64_t unit, const Vector& state) {
      return dot("weights", x, index, unit) + dot("weights_state", state, index, unit) +
             bias(index, unit);
    };
    Vector reset_state = h;
    for (int64_t u = 0; cell == "gru" && u < shape_.hidden; ++u)
      reset_state[u] = as_stored(logistic(gate(1, u, h)) * h[u]);

    Vector next(shape_.hidden);
    for (int64_t u = 0; u < shape_.hidden; ++u) {
      const double first = gate(0, u, h);
      if (cell == "vanilla") {
        const double squashed = activation == "tanh" ? std::tanh(first) : logistic(first);
        next[u] = activation == "relu" ? std::max(first, 0.0) : squashed;
      } else if (cell == "lstm") {
        memory[u] =
            logistic(gate(1, u, h)) * memory[u] + logistic(first) * std::tanh(gate(2, u, h));
        next[u] = logistic(gate(3, u, h)) * std::tanh(memory[u]);
      } else {
        const double candidate =
            cell == "gru" ? gate(2, u, reset_state)
                          : gate(2, u, {}) + logistic(gate(1, u, h)) *
                                                 (dot("weights_state", h, 2, u) + bias(3, u));
        next[u] = logistic(first) * h[u] + (1 - logistic(first)) * std::tanh(candidate);
      }
      next[u] = as_stored(next[u]);
    }
    return next;
  }

  void run(int64_t item, int64_t direction) {
    direction_ = direction;
    const bool backward = direction == 1 || case_.choice("direction") == "backward";
    std::vector<Vector> sequence;
    for (int64_t step = 0; step < shape_.steps; ++step)
      sequence.push_back(read_row("src", {step, item}, shape_.channels));
    if (backward) std::ranges::reverse(sequence);
    for (layer_ = 0; layer_ < shape_.layers; ++layer_) {
      const Dims at{layer_, direction, item};
      Vector h = read_row("src_state", at, shape_.hidden);
      Vector memory = read_row("src_cell", at, shape_.hidden);
      for (Vector& x : sequence) x = h = next_state(x, h, memory);
      add_row("dst_state", at, h);
      add_row("dst_cell", at, memory);
    }
    if (backward) std::ranges::reverse(sequence);
    const int64_t first = case_.choice("direction") == "concat" ? direction * shape_.hidden : 0;
    for (int64_t step = 0; step < shape_.steps; ++step)
      add_row("dst", {step, item}, sequence[step], first);
  }

  const Case& case_;
  RnnShape shape_;
  bool quantized_;
  std::map<std::string, Vector> numbers_;
  int64_t layer_ = 0;
  int64_t direction_ = 0;
};

Case draw_network(const char* cell, const char* direction, int64_t layers, std::string_view types,
                  Draw& draw) {
  Case c(rnn_op());
  c.set_choice("cell", cell);
  c.set_choice("direction", direction);
  if (c.choice("cell") == "vanilla") c.set("activation", draw.between(0, 2));
  c.set("layers", layers);
  for (const char* size : {"steps", "mb", "channels", "hidden"}) c.set(size, draw.between(1, 4));
  if (layers > 1) c.set("channels", c.size("hidden"));
  if (types != "f32") {
    // Few results then lie on a tie, where the noise of doubles would pick the byte.
    c.set("data_scale", draw.pick({63.3F, 100.7F}));
    c.set("data_shift", draw.pick({0, 64, 128}));
  }
  c.add_main_operands(types);
  for (const OperandSpec& spec : c.operand_specs()) {
    if (spec.optional && draw.percent(75))
      c.add_operand(spec.name, spec.dtypes[0], draw.pick({0U, all_dims}));
  }
  rnn_generator().fill(c, DataStyle::realistic, draw);
  fill_rest(c, DataStyle::realistic, draw);
  return c;
}

void expect_plain_rnn_agrees(const Case& c) {
  ASSERT_NO_THROW(validate(c));
  const PlainRnn plain(c);
  for (const ExpectedTensor& expected : compute_reference(c)) {
    Tensor tensor = c.tensor(expected.name);
    tensor.data = share(expected.value);
    const std::vector<double> values = numbers_of(tensor);
    const std::vector<double> exact = plain.output(expected.name);
    for (size_t i = 0; i < exact.size(); ++i) {
      ASSERT_GE(values[i], round_to(tensor.dtype, exact[i] - 1e-9)) << expected.name << " " << i;
      ASSERT_LE(values[i], round_to(tensor.dtype, exact[i] + 1e-9)) << expected.name << " " << i;
    }
  }
}

TEST(Rnn, AgreesWithPlainLoopsForEveryCellDirectionAndDepth) {
  Draw draw{rc::Random(1)};
  for (const char* cell : {"vanilla", "lstm", "gru", "lbr_gru"}) {
    for (const char* direction : {"forward", "backward", "concat", "sum"}) {
      for (const std::string_view types : rnn_op().types) {
        for (const int64_t layers : {1, 1, 2, 2, 3}) {
          const Case c = draw_network(cell, direction, layers, types, draw);
          SCOPED_TRACE(case_to_json(c));
          ASSERT_NO_FATAL_FAILURE(expect_plain_rnn_agrees(c));
        }
      }
    }
  }
}

}  // namespace
}  // namespace isadiff
