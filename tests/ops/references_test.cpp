// Holds the references to plain loops over generated cases, and to values worked out by hand.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "cases/ops/parts.hpp"
#include "cases/ops/rnn.hpp"
#include "cases/validate.hpp"
#include "generators/data.hpp"
#include "reference/ops.hpp"
#include "reference/reference.hpp"

namespace isadiff {
namespace {

using Numbers = std::vector<double>;

// An operand by index, with broadcast and groups.
class View {
 public:
  View(const Case& c, const std::string& name, double absent = 0, const char* parent = nullptr)
      : tensor_(c.find(name)),
        full_(tensor_ ? c.tensor(parent ? parent : name).dims : Dims()),
        numbers_(tensor_ ? numbers_of(*tensor_) : Numbers{absent}) {}

  double operator()(const Dims& at) const {
    int64_t flat = 0;
    for (size_t dim = 0; dim < full_.size(); ++dim)
      flat = flat * tensor_->dims[dim] + at[dim] * tensor_->dims[dim] / full_[dim];
    return numbers_[flat];
  }

 private:
  const Tensor* tensor_;
  Dims full_;
  Numbers numbers_;
};

// The op's result at an index of dst.
using Plain = std::function<double(const Dims&)>;

Numbers row_through(const View& src, Dims at, size_t axis, int64_t length) {
  Numbers row;
  for (at[axis] = 0; at[axis] < length; ++at[axis]) row.push_back(src(at));
  return row;
}

Plain plain_softmax(const Case& c) {
  return [&c, src = View(c, "src"), scale = View(c, "src_scales", 1, "src")](const Dims& at) {
    const size_t axis = (c.size("axis") + at.size()) % at.size();
    const Numbers row = row_through(src, at, axis, c.sizes("dims")[axis]);
    const double top = *std::ranges::max_element(row);
    double sum = 0;
    for (const double x : row) sum += std::exp(x - top);
    const double log = src(at) - top - std::log(sum);
    return scale(at) * (c.choice("algorithm") == "softmax" ? std::exp(log) : log);
  };
}

Plain plain_reorder(const Case& c) {
  return [src = View(c, "src"), scales = View(c, "src_scales", 1, "src"),
          zeros = View(c, "src_zero_points", 0, "src")](const Dims& at) {
    return (src(at) - zeros(at)) * scales(at);
  };
}

Plain plain_pool(const Case& c) {
  return [&c, src = View(c, "src"), windows = windows_of(c),
          kernel = c.sizes("kernel")](const Dims& at) {
    double top = -HUGE_VAL;
    double sum = 0;
    double count = 0;
    for (int64_t flat = 0; flat < element_count(kernel); ++flat) {
      const Dims tap = unflatten(flat, kernel);
      Dims input = at;
      bool inside = true;
      for (size_t dim = 0; dim < windows.size(); ++dim) {
        const Window& window = windows[dim];
        input[2 + dim] =
            at[2 + dim] * window.stride + tap[dim] * window.dilation - window.pad_before;
        inside &= input[2 + dim] >= 0 && input[2 + dim] < window.input;
      }
      if (!inside) continue;
      top = std::max(top, src(input));
      sum += src(input);
      ++count;
    }
    if (c.choice("algorithm") == "max") return top;
    return sum / (c.choice("algorithm") == "average" ? count : element_count(kernel));
  };
}

Plain plain_layernorm(const Case& c) {
  return [&c, src = View(c, "src"), scale = View(c, "scale", 1, "src"),
          shift = View(c, "shift", 0, "src"),
          of_src = View(c, "src_scales", 1, "src")](const Dims& at) {
    const Numbers row = row_through(src, at, at.size() - 1, c.sizes("dims").back());
    double sum = 0;
    for (const double x : row) sum += x;
    const double mean = c.choice("algorithm") == "rms" ? 0 : sum / row.size();
    double variance = 0;
    for (const double x : row) variance += (x - mean) * (x - mean) / row.size();
    return ((src(at) - mean) / std::sqrt(variance + c.real("epsilon")) * scale(at) + shift(at)) *
           of_src(at);
  };
}

Case draw_case(const OpGenerator& generator, const Op& op, uint64_t seed) {
  Draw draw{rc::Random(seed)};
  Case c(op);
  generator.problem(c, draw.pick(op.types), {.work = 200, .long_dim = draw.percent(10)}, draw);
  const DataStyle style = draw.pick({DataStyle::exact, DataStyle::realistic, DataStyle::extreme});
  generator.fill(c, style, draw);
  fill_rest(c, style, draw);
  return c;
}

struct Limits {
  Numbers value, low, high;
};

Limits limits_of(const Case& c, const Model& model = {}, size_t output = 0) {
  const ExpectedTensor expected = compute_reference(c, model).at(output);
  const auto numbers = [&](const Bytes& bytes) {
    Tensor tensor = c.tensor(expected.name);
    tensor.data = share(bytes.empty() ? expected.value : bytes);
    return numbers_of(tensor);
  };
  return {numbers(expected.value), numbers(expected.low), numbers(expected.high)};
}

void expect_plain_loops_agree(const Op& op, const OpGenerator& generator,
                              Plain (*plain_of)(const Case&)) {
  int64_t compared = 0;
  for (uint64_t seed = 0; seed < 150; ++seed) {
    const Case c = draw_case(generator, op, seed);
    ASSERT_NO_THROW(validate(c)) << "seed " << seed;
    const Tensor& dst = c.tensor("dst");
    const Limits limits = limits_of(c);
    const Plain plain = plain_of(c);
    const View scales(c, "dst_scales", 1, "dst");
    const View zeros(c, "dst_zero_points", 0, "dst");
    for (int64_t i = 0; i < dst.count(); i += 1 + dst.count() / 40) {
      const Dims at = unflatten(i, dst.dims);
      const double exact = plain(at) / scales(at) + zeros(at);
      if (std::isnan(limits.low[i]) || std::isnan(exact)) continue;
      // The two differ by the noise of doubles, which may tip a rounding.
      const double noise = std::isfinite(exact) ? 1e-9 * std::abs(exact) + 1e-11 : 0;
      ASSERT_GE(limits.value[i], round_to(dst.dtype, exact - noise)) << "seed " << seed;
      ASSERT_LE(limits.value[i], round_to(dst.dtype, exact + noise)) << "seed " << seed;
      ++compared;
    }
  }
  EXPECT_GT(compared, 1000);
}

TEST(Softmax, AgreesWithPlainLoops) {
  expect_plain_loops_agree(softmax_op(), softmax_generator(), plain_softmax);
}
TEST(Reorder, AgreesWithPlainLoops) {
  expect_plain_loops_agree(reorder_op(), reorder_generator(), plain_reorder);
}
TEST(Pool, AgreesWithPlainLoops) {
  expect_plain_loops_agree(pool_op(), pool_generator(), plain_pool);
}
TEST(Layernorm, AgreesWithPlainLoops) {
  expect_plain_loops_agree(layernorm_op(), layernorm_generator(), plain_layernorm);
}

void give(Tensor& tensor, const Numbers& numbers) {
  tensor.data = make_values(tensor.dtype, numbers);
}

Case with_src(Case c, std::string_view types, const Numbers& src) {
  c.set_list(c.op == &pool_op() ? "input" : "dims", {std::ssize(src)});
  c.add_main_operands(types);
  give(c.tensor("src"), src);
  return c;
}

void expect_exactly(const Case& c, const Numbers& expected) {
  const Limits limits = limits_of(c);
  EXPECT_EQ(limits.low, expected);
  EXPECT_EQ(limits.high, expected);
}

TEST(Reorder, RoundsTiesToEvenAndSaturatesWithNoTolerance) {
  const Case c(reorder_op());
  expect_exactly(with_src(c, "f32s8", {0.5, 1.5, 2.5, -2.5, 127.5, -1e10}),
                 {0, 2, 2, -2, 127, -128});
  expect_exactly(with_src(c, "f32bf16", {257, 259}), {256, 260});
  expect_exactly(with_src(c, "f32f16", {65519, 65520}), {65504, HUGE_VAL});
  expect_exactly(with_src(c, "s32f32", {16777217, 16777219}), {16777216, 16777220});
  expect_exactly(with_src(c, "s32", {16777217, 2147483647}), {16777217, 2147483647});
}

TEST(Softmax, GivesMaskedValuesNothing) {
  const Limits limits = limits_of(with_src(Case(softmax_op()), "f32", {1e30, -HUGE_VAL, 1e30}));
  EXPECT_EQ(limits.value, (Numbers{0.5, 0, 0.5}));
  EXPECT_LT(limits.high[0], 0.500001);
  EXPECT_LT(limits.high[1], 1e-44);
}

TEST(Softmax, ScalesDoNotBringBackAResultThatOverflowed) {
  Case c(softmax_op());
  c.set_choice("algorithm", "log_softmax");
  for (const auto& [name, scale] : {std::pair{"src_scales", 0.25}, {"dst_scales", 4}}) {
    Case scaled = with_src(c, "f32", {3e38, -3e38});
    give(scaled.add_operand(name, DType::f32), {scale});
    EXPECT_TRUE(std::isnan(limits_of(scaled).low[1])) << name;
  }
}

TEST(Pool, WindowOfPaddingIsZeroIfPaddingCountsAndElseAnything) {
  Case c(pool_op());
  c.set_list("pad_before", {1});
  for (const char* algorithm : {"max", "average"}) {
    c.set_choice("algorithm", algorithm);
    const Limits limits = limits_of(with_src(c, "s8", {-3}));
    EXPECT_EQ(limits.low, (Numbers{-128, -3}));
    EXPECT_EQ(limits.high, (Numbers{127, -3}));
  }
  c.set_choice("algorithm", "average_with_padding");
  expect_exactly(with_src(c, "s8", {-3}), {0, -3});
}

TEST(Pool, KeepsEachOfManyLongPlanesApart) {
  constexpr int64_t length = 5000;
  Numbers src(20 * length);
  std::ranges::iota(src, 0);
  Numbers last_of_each;
  for (size_t end = length; end <= src.size(); end += length) last_of_each.push_back(end - 1);
  Case c(pool_op());
  c.set("mb", 20);
  c.set_list("input", {length});
  c.set_list("kernel", {length});
  c.add_main_operands("f32");
  give(c.tensor("src"), src);
  expect_exactly(c, last_of_each);
}

TEST(Layernorm, StaysTightAroundALargeMean) {
  const Limits limits = limits_of(with_src(Case(layernorm_op()), "f32", {4095, 4097, 4095, 4097}));
  EXPECT_GT(limits.low[1], 0.99);
  EXPECT_LT(limits.high[1], 1.01);
}

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// One unit, whose gates get 0.1, 0.2... times the input 1, and -0.5, -0.6... times the state 0.5.
Case one_unit(const char* cell) {
  Case c(rnn_op());
  c.set_choice("cell", cell);
  c.add_main_operands("f32");
  const RnnShape shape(c);
  const auto first = [](Numbers numbers, int64_t count) {
    numbers.resize(count);
    return numbers;
  };
  give(c.tensor("src"), {1});
  give(c.tensor("weights"), first({0.1, 0.2, 0.3, 0.4}, shape.gates));
  give(c.tensor("weights_state"), first({-0.5, -0.6, -0.7, -0.8}, shape.gates));
  give(c.add_operand("bias", DType::f32), first({1, 2, -1, -2}, shape.bias_gates));
  give(c.add_operand("src_state", DType::f32), {0.5});
  return c;
}

TEST(Rnn, CellsFollowTheirFormulas) {
  const auto result = [](const Case& c) { return limits_of(c).value[0]; };
  EXPECT_NEAR(result(one_unit("vanilla")), std::tanh(0.85), 1e-7);
  Case lstm = one_unit("lstm");
  give(lstm.add_operand("src_cell", DType::f32), {3});
  const double cell = logistic(1.9) * 3 + logistic(0.85) * std::tanh(-1.05);
  EXPECT_NEAR(result(lstm), logistic(-2) * std::tanh(cell), 1e-7);
  const auto gru = [](double of_state) {
    return logistic(0.85) * 0.5 +
           (1 - logistic(0.85)) * std::tanh(0.3 - 1 + logistic(1.9) * of_state);
  };
  EXPECT_NEAR(result(one_unit("gru")), gru(-0.35), 1e-7);
  EXPECT_NEAR(result(one_unit("lbr_gru")), gru(-0.35 - 2), 1e-7);
}

TEST(Rnn, BoundsStayTightOverLayersAndSteps) {
  int64_t all = 0;
  int64_t loose = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const Case c = draw_case(rnn_generator(), rnn_op(), seed);
    ASSERT_NO_THROW(validate(c)) << "seed " << seed;
    const Limits limits = limits_of(c);
    for (size_t i = 0; i < limits.value.size(); ++i, ++all) {
      loose += !(limits.high[i] - limits.low[i] <= 1e-3 * (1 + std::abs(limits.value[i])));
    }
  }
  EXPECT_LT(loose, all / 100) << "of " << all;
}

TEST(Rnn, ModelOfOverflowSaturatesPairsOfChannels) {
  Case c(rnn_op());
  c.set_choice("activation", "relu");
  c.set("channels", 2);
  c.add_main_operands("u8s8u8");
  give(c.tensor("src"), {237, 242});
  give(c.tensor("weights"), {98, 99});
  give(c.tensor("weights_state"), {0});
  give(c.add_operand("weights_scales", DType::f32), {1.0 / 256});
  EXPECT_EQ(limits_of(c).value[0], std::rint(47184.0 / 256));
  EXPECT_EQ(limits_of(c, {.pair_sum = PairSum::saturates}).value[0], std::rint(32767.0 / 256));
}

}  // namespace
}  // namespace isadiff
