#include <algorithm>

#include "reference/functions.hpp"
#include "reference/ops.hpp"
#include "reference/ops/rnn_gates.hpp"
#include "reference/output.hpp"

namespace isadiff {
namespace {

using Sequence = std::vector<BoundedMatrix>;

struct State {
  BoundedMatrix hidden;  // As it is stored.
  BoundedMatrix cell;
};

// The cells of all layers and directions, which `stack` counts in the order of the weights.
class Cells {
 public:
  Cells(const Case& c, const Model& model)
      : model_(model),
        shape_(c),
        rounding_(c, model),
        data_(c, rounding_),
        of_input_(c, model, "weights"),
        of_state_(c, model, "weights_state"),
        cell_(c.choice("cell")),
        activation_(c.choice("activation")),
        count_(shape_.mb * shape_.hidden) {
    if (const Tensor* bias = c.find("bias")) bias_ = numbers_of(*bias);
  }

  void step(int64_t stack, const BoundedMatrix& input, State& state) {
    stack_ = stack;
    const BoundedMatrix& h = state.hidden;
    BoundedMatrix next;
    if (cell_ == "vanilla") {
      const auto function = std::ranges::find(function_names, activation_) - function_names.begin();
      next = gate(static_cast<Function>(function), 0, input, h);
    } else {
      next = cell_ == "lstm" ? lstm(input, h, state.cell) : gru(input, h);
    }
    state.hidden = tabulate(count_, [&](size_t i) { return data_.stored(next[i]); });
  }

 private:
  BoundedMatrix activated(Function function, BoundedMatrix x) const {
    apply_eltwise({function}, model_.accuracy, rounding_, x.values, x.bounds);
    return x;
  }

  // The bounds of products already cover the roundings of these sums.
  BoundedMatrix with_bias(int64_t index, BoundedMatrix sums) const {
    if (bias_.empty()) return sums;
    const double* bias = &bias_[(stack_ * shape_.bias_gates + index) * shape_.hidden];
    return tabulate(count_, [&](size_t i) {
      const double term = bias[i % shape_.hidden];
      return Bounded{sums.values[i] + term,
                     sums.bounds[i] + of_input_.sum_error() * std::abs(term)};
    });
  }

  BoundedMatrix gate_with(Function function, int64_t index, const BoundedMatrix& input,
                          const BoundedMatrix& of_state) const {
    const BoundedMatrix of_input = with_bias(index, of_input_.times(input, stack_, index));
    return activated(function, tabulate(count_, [&](size_t i) {
                       return add(rounding_, of_input[i], of_state[i]);
                     }));
  }

  BoundedMatrix gate(Function function, int64_t index, const BoundedMatrix& input,
                     const BoundedMatrix& h) const {
    return gate_with(function, index, input, of_state_.times(h, stack_, index));
  }

  BoundedMatrix product(const BoundedMatrix& a, const BoundedMatrix& b) const {
    return tabulate(count_, [&](size_t i) { return multiply(rounding_, a[i], b[i]); });
  }

  BoundedMatrix lstm(const BoundedMatrix& input, const BoundedMatrix& h,
                     BoundedMatrix& cell) const {
    const BoundedMatrix added =
        product(gate(Function::logistic, 0, input, h), gate(Function::tanh, 2, input, h));
    const BoundedMatrix kept = product(gate(Function::logistic, 1, input, h), cell);
    cell = tabulate(count_, [&](size_t i) { return add(rounding_, kept[i], added[i]); });
    return product(gate(Function::logistic, 3, input, h), activated(Function::tanh, cell));
  }

  BoundedMatrix gru(const BoundedMatrix& input, const BoundedMatrix& h) const {
    const BoundedMatrix update = gate(Function::logistic, 0, input, h);
    const BoundedMatrix reset = gate(Function::logistic, 1, input, h);
    const BoundedMatrix old = tabulate(count_, [&](size_t i) { return data_.real(h[i]); });
    BoundedMatrix of_state;
    if (cell_ == "lbr_gru") {
      of_state = product(reset, with_bias(3, of_state_.times(h, stack_, 2)));
    } else {
      const BoundedMatrix kept = product(reset, old);
      of_state = of_state_.times(tabulate(count_, [&](size_t i) { return data_.stored(kept[i]); }),
                                 stack_, 2);
    }
    const BoundedMatrix candidate = gate_with(Function::tanh, 2, input, of_state);
    return tabulate(count_, [&](size_t i) { return blend(update[i], old[i], candidate[i]); });
  }

  // share * a + (1 - share) * b, which may also be computed as b + share * (a - b).
  Bounded blend(Bounded share, Bounded a, Bounded b) const {
    const double of_share = share.bound * (std::abs(a.value - b.value) + a.bound + b.bound);
    const double of_rounding =
        3 * (rounding_.unit * (a.magnitude() + b.magnitude()) + rounding_.underflow);
    return {share.value * a.value + (1 - share.value) * b.value,
            share.value * a.bound + (1 - share.value) * b.bound + of_share + of_rounding};
  }

  const Model& model_;
  RnnShape shape_;
  Rounding rounding_;
  RnnData data_;
  RnnWeights of_input_;
  RnnWeights of_state_;
  std::vector<double> bias_;
  std::string_view cell_;
  std::string_view activation_;
  size_t count_;
  int64_t stack_ = 0;
};

// An operand as `pieces` matrices of `size` elements. An absent one has `absent` everywhere.
Sequence split(const Tensor* operand, int64_t pieces, int64_t size, Bounded absent = {}) {
  const std::vector<double> numbers = operand ? numbers_of(*operand) : std::vector<double>();
  Sequence matrices;
  for (int64_t piece = 0; piece < pieces; ++piece) {
    matrices.push_back(tabulate(
        size, [&](size_t i) { return operand ? Bounded{numbers[piece * size + i]} : absent; }));
  }
  return matrices;
}

// `results` has the last layer's stored outputs, by direction and step.
Expected join_directions(const Case& c, const Model& model, const std::vector<Sequence>& results) {
  const Rounding rounding(c, model);
  const RnnData data(c, rounding);
  const int64_t hidden = c.size("hidden");
  const int64_t width = c.tensor("dst").dims.back();
  const bool sums = c.choice("direction") == "sum";
  const bool stays_stored = is_integer(c.tensor("dst").dtype);
  Output output(c, model);
  for (size_t step = 0; step < results[0].size(); ++step) {
    BoundedMatrix joined = tabulate(c.size("mb") * width, [&](size_t i) {
      const size_t at = i / width * hidden + i % hidden;
      const Bounded first = results[i % width / hidden][step][at];
      if (!sums) return stays_stored ? first : data.real(first);
      const Bounded sum = add(rounding, data.real(first), data.real(results[1][step][at]));
      return stays_stored ? data.stored(sum) : sum;
    });
    output.append(joined.values, joined.bounds);
  }
  return output.finish();
}

Expected compute_rnn(const Case& c, const Model& model) {
  const RnnShape shape(c);
  const int64_t stacks = shape.layers * shape.directions;
  const int64_t count = shape.mb * shape.hidden;
  const Bounded zero = RnnData(c, Rounding(c, model)).stored({});
  Sequence hidden = split(c.find("src_state"), stacks, count, zero);
  Sequence cell = split(c.find("src_cell"), stacks, count);
  std::vector results(shape.directions,
                      split(c.find("src"), shape.steps, shape.mb * shape.channels));
  Cells cells(c, model);
  for (int64_t stack = 0; stack < stacks; ++stack) {
    Sequence& sequence = results[stack % shape.directions];
    const bool backward = stack % shape.directions == 1 || c.choice("direction") == "backward";
    State state{std::move(hidden[stack]), std::move(cell[stack])};
    for (int64_t step = 0; step < shape.steps; ++step) {
      BoundedMatrix& data = sequence[backward ? shape.steps - 1 - step : step];
      cells.step(stack, data, state);
      data = state.hidden;
    }
    hidden[stack] = std::move(state.hidden);
    cell[stack] = std::move(state.cell);
  }

  Expected expected = join_directions(c, model, results);
  for (const auto& [name, states] : {std::pair{"dst_state", &hidden}, {"dst_cell", &cell}}) {
    if (!c.find(name)) continue;
    Output output(c, model, name);
    for (BoundedMatrix& state : *states) output.append(state.values, state.bounds);
    expected = output.finish(std::move(expected));
  }
  return expected;
}

}  // namespace

OpReference rnn_reference() { return {compute_rnn}; }

}  // namespace isadiff
