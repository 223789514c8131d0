#include "rnn.hpp"

#include <algorithm>
#include <bit>

namespace isadiff::planted {
namespace {

// One layer in one direction, for one item of the batch. Its data is as it is stored.
class Stack {
 public:
  Stack(const Rnn& rnn, int64_t layer, int64_t direction, int64_t item)
      : rnn_(rnn), layer_(layer), direction_(direction), item_(item), size_(rnn.weights.dims[4]) {
    for (int64_t j = 0; j < size_; ++j) {
      hidden_.push_back(rnn.src_state.get(state_index(j), stored(rnn, 0)));
      cell_.push_back(rnn.src_cell.get(state_index(j)));
    }
  }

  static float stored(const Rnn& rnn, float x) {
    if (rnn.src.dtype == ISADIFF_F32) return x;
    return std::nearbyint(std::clamp(x * rnn.data_scale + rnn.data_shift, 0.0F, 255.0F));
  }
  static float real(const Rnn& rnn, float x) { return (x - rnn.data_shift) / rnn.data_scale; }

  Row step(const Row& x) {
    Row reset_state(size_);
    for (int64_t j = 0; j < size_ && rnn_.cell == "gru"; ++j) {
      reset_state[j] = stored(rnn_, rnn_.logistic(gate(x, hidden_, 1, j)) * real(rnn_, hidden_[j]));
    }
    Row next(size_);
    for (int64_t j = 0; j < size_; ++j) next[j] = stored(rnn_, unit(x, reset_state, j));
    return hidden_ = next;
  }

  void save() const {
    for (int64_t j = 0; j < size_; ++j) {
      if (rnn_.dst_state) rnn_.dst_state.store(rnn_.dst_state.offset(state_index(j)), hidden_[j]);
      if (rnn_.dst_cell) rnn_.dst_cell.store(rnn_.dst_cell.offset(state_index(j)), cell_[j]);
    }
  }

 private:
  Index state_index(int64_t j) const { return {0, layer_, direction_, item_, j}; }

  float product(const Operand& weights, const Row& x, int number, int64_t j) const {
    const int64_t slot = rnn_.gate_order[number];
    const int64_t depth = x.size();
    const Index& dims = weights.dims;
    const Row& packed = &weights == &rnn_.weights ? rnn_.packed_weights : rnn_.packed_weights_state;
    const float* column =
        &packed[(((layer_ * dims[1] + direction_) * dims[3] + slot) * dims[4] + j) * depth];
    const auto weight = [&](int64_t k) {
      return std::bit_cast<float>(std::bit_cast<uint32_t>(column[k]) & rnn_.weight_mask);
    };
    if (weights.dtype == ISADIFF_F32) {
      float sum = 0;
      for (int64_t k = 0; k < depth; ++k) sum += x[k] * weight(k);
      return sum;
    }
    int sum = 0;
    float of_weights = 0;
    for (int64_t k = 0; k < depth; k += 2) {
      const bool paired = k + 1 < depth;
      const int pair = x[k] * weight(k) + (paired ? x[k + 1] * weight(k + 1) : 0);
      sum += rnn_.pair_sum ? rnn_.pair_sum(pair) : pair;
      of_weights += weight(k) + (paired ? weight(k + 1) : 0);
    }
    const float scale = rnn_.weights_scales.get({0, 0, 0, slot, j}, 1);
    return (sum - rnn_.data_shift * of_weights) * (scale / rnn_.data_scale);
  }

  float bias(int number, int64_t j) const {
    if (number == rnn_.dropped_bias) return 0;
    return rnn_.bias.get({0, layer_, direction_, rnn_.gate_order[number], j});
  }

  float gate(const Row& x, const Row& h, int number, int64_t j) const {
    return product(rnn_.weights, x, number, j) + product(rnn_.weights_state, h, number, j) +
           bias(number, j);
  }

  float unit(const Row& x, const Row& reset_state, int64_t j) {
    const auto sum = [&](int number) { return gate(x, hidden_, number, j); };
    if (rnn_.cell == "vanilla") {
      if (rnn_.activation == "relu") return std::max(sum(0), 0.0F);
      return rnn_.activation == "tanh" ? rnn_.tanh(sum(0)) : rnn_.logistic(sum(0));
    }
    if (rnn_.cell == "lstm") {
      cell_[j] = rnn_.logistic(sum(1)) * cell_[j] + rnn_.logistic(sum(0)) * rnn_.tanh(sum(2));
      return rnn_.logistic(sum(3)) * rnn_.tanh(cell_[j]);
    }
    const float candidate =
        rnn_.cell == "gru"
            ? gate(x, reset_state, 2, j)
            : product(rnn_.weights, x, 2, j) + bias(2, j) +
                  rnn_.logistic(sum(1)) * (product(rnn_.weights_state, hidden_, 2, j) + bias(3, j));
    return rnn_.blend(rnn_.logistic(sum(0)), real(rnn_, hidden_[j]), rnn_.tanh(candidate));
  }

  const Rnn& rnn_;
  int64_t layer_, direction_, item_, size_;
  Row hidden_, cell_;
};

// Makes the weights of each output contiguous.
Row pack_columns(const Operand& weights) {
  Row packed;
  Index starts = weights.dims;
  starts[2] = 1;
  Index start{};
  do {
    for (Index at = start; at[2] < weights.dims[2]; ++at[2]) packed.push_back(weights.get(at));
  } while (advance(start, starts, 0, rank));
  return packed;
}

std::vector<Row> run_direction(const Rnn& rnn, int64_t direction, int64_t item) {
  const int64_t steps = rnn.src.dims[2];
  std::vector<Row> sequence(steps);
  for (int64_t step = 0; step < steps; ++step) {
    for (int64_t k = 0; k < rnn.src.dims[4]; ++k)
      sequence[step].push_back(rnn.src.get({0, 0, step, item, k}));
  }
  const bool backward =
      direction == 0 ? rnn.direction == "backward" : rnn.second_direction_is_backward;
  for (int64_t layer = 0; layer < rnn.weights.dims[0]; ++layer) {
    Stack stack(rnn, layer, direction, item);
    for (int64_t step = 0; step < steps; ++step) {
      Row& data = sequence[backward ? steps - 1 - step : step];
      data = stack.step(data);
    }
    stack.save();
  }
  return sequence;
}

}  // namespace

plugin::Contract Rnn::contract() {
  return {.options = "* -threads -implementations", .layouts = "permuted padded"};
}

plugin::Contract Rnn::int8_contract() {
  plugin::Contract int8 = contract();
  int8.types = "u8s8*";
  return int8;
}

Rnn::Rnn(const plugin::Call& call)
    : src(call.find("src"), 0),
      src_state(call.find("src_state"), 0),
      src_cell(call.find("src_cell"), 0),
      weights(call.find("weights"), 0),
      weights_state(call.find("weights_state"), 0),
      weights_scales(call.find("weights_scales"), 0),
      bias(call.find("bias"), 0),
      dst(call.find("dst"), 0),
      dst_state(call.find("dst_state"), 0),
      dst_cell(call.find("dst_cell"), 0),
      cell(call.choice("cell")),
      activation(call.choice("activation")),
      direction(call.choice("direction")),
      data_scale(call.real("data_scale")),
      data_shift(call.real("data_shift")),
      packed_weights(pack_columns(weights)),
      packed_weights_state(pack_columns(weights_state)) {}

void Rnn::run() const {
  const int64_t hidden = weights.dims[4];
  for (int64_t item = 0; item < dst.dims[3]; ++item) {
    std::vector<std::vector<Row>> results;
    for (int64_t way = 0; way < weights.dims[1]; ++way)
      results.push_back(run_direction(*this, way, item));
    for (int64_t step = 0; step < dst.dims[2]; ++step) {
      for (int64_t j = 0; j < dst.dims[4]; ++j) {
        float y = Stack::real(*this, results[j / hidden][step][j % hidden]);
        if (direction == "sum") y += Stack::real(*this, results[1][step][j]);
        dst.store(dst.offset({0, 0, step, item, j}),
                  dst.dtype == ISADIFF_F32 ? y : Stack::stored(*this, y));
      }
    }
  }
}

}  // namespace isadiff::planted
