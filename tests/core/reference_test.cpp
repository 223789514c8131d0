// Plain nested loops hold the contraction core honest.
#include <gmock/gmock.h>

#include <cmath>

#include "cases/case_file.hpp"
#include "cases/ops/parts.hpp"
#include "generated.hpp"
#include "harness/compare/comparator.hpp"
#include "reference/behaviours.hpp"

namespace isadiff::test {
namespace {

// An operand by the index of its parent, whatever its broadcast and groups.
class Indexed {
 public:
  Indexed(const Case& c, const std::string& name, const std::string& parent, double absent)
      : full_(find_spec(c.operand_specs(), parent)->dims),
        dims_(c.find(name) ? c.tensor(name).dims : Dims(full_.size(), 1)),
        numbers_(c.find(name) && c.tensor(name).has_data() ? numbers_of(c.tensor(name))
                                                           : std::vector{absent}) {}

  double operator()(const Dims& index) const {
    if (numbers_.size() == 1) return numbers_[0];
    int64_t flat = 0;
    for (size_t dim = 0; dim < dims_.size(); ++dim)
      flat = flat * dims_[dim] + index[dim] / (full_[dim] / dims_[dim]);
    return numbers_[flat];
  }

 private:
  Dims full_, dims_;
  std::vector<double> numbers_;
};

struct Dequantized {
  Dequantized(const Case& c, const std::string& name)
      : value(c, name, name, 0),
        zero(c, name + "_zero_points", name, 0),
        scale(c, name + "_scales", name, 1) {}
  double operator()(const Dims& index) const { return (value(index) - zero(index)) * scale(index); }
  Indexed value, zero, scale;
};

// The products of one output.
std::vector<std::pair<double, double>> terms(const Case& c, const Dequantized& src,
                                             const Dequantized& weights, const Dims& out) {
  std::vector<std::pair<double, double>> factors;
  Dims at_src = out;
  Dims at_weights = out;
  if (c.op == &gemm_op()) {
    for (int64_t k = 0; k < c.size("k") && c.real("alpha") != 0; ++k) {
      at_src.back() = at_weights[out.size() - 2] = k;
      factors.emplace_back(src(at_src), weights(at_weights));
    }
    return factors;
  }
  const std::vector<Window> windows = windows_of(c);
  const Dims window_dims = concat({c.size("ic")}, c.sizes("kernel"));
  for (int64_t flat = 0; flat < element_count(window_dims); ++flat) {
    at_weights = concat({out[1]}, unflatten(flat, window_dims));
    at_src[1] = out[1] / c.size("oc") * c.size("ic") + at_weights[1];
    bool inside = true;
    for (size_t dim = 2; dim < out.size(); ++dim) {
      const Window& window = windows[dim - 2];
      at_src[dim] =
          out[dim] * window.stride + at_weights[dim] * window.dilation - window.pad_before;
      inside &= at_src[dim] >= 0 && at_src[dim] < window.input;
    }
    if (inside) factors.emplace_back(src(at_src), weights(at_weights));
  }
  return factors;
}

template <class Real>
Values plain_loops(const Case& c) {
  const Dequantized src(c, "src"), weights(c, "weights"), dst(c, "dst");
  const Indexed bias(c, "bias", "dst", 0);
  const bool gemm = c.op == &gemm_op();
  std::vector<double> results;
  for (int64_t flat = 0; flat < c.tensor("dst").count(); ++flat) {
    const Dims out = unflatten(flat, c.tensor("dst").dims);
    Real y = 0;
    for (const auto& [a, b] : terms(c, src, weights, out)) y += Real(a) * Real(b);
    if (gemm) y *= Real(c.real("alpha"));
    if (gemm && c.real("beta") != 0) y += Real(c.real("beta")) * Real(dst.value(out));
    y += Real(bias(out));
    for (size_t position = 0; position < c.post_ops.size(); ++position) {
      const PostOp& post_op = c.post_ops[position];
      const auto other = Real(Indexed(c, post_operand_name(position), "dst", 0)(out));
      if (post_op.function == Function::sum)
        y += post_op.alpha * (Real(dst.value(out)) - post_op.beta);
      if (post_op.function == Function::sub) y -= other;
      if (post_op.function == Function::mul) y *= other;
      if (post_op.function == Function::div) y /= other;
      if (post_op.function == Function::min) y = std::min(y, other);
    }
    results.push_back(y / Real(dst.scale(out)) + Real(dst.zero(out)));
  }
  return make_values(c.tensor("dst").dtype, results);
}

Verdict verdict_on(const Case& c, const Values& got) {
  const ExpectedTensor expected = compute_reference(c)[0];
  const Tensor& dst = c.tensor("dst");
  Comparator comparator(dst.dtype, dst.dims, {});
  comparator.add(dst.count(), got->data(), expected.value.data(),
                 expected.low.empty() ? nullptr : expected.low.data(),
                 expected.high.empty() ? nullptr : expected.high.data());
  return comparator.verdict();
}

class Contraction : public testing::TestWithParam<const char*> {
 protected:
  Contract contract{find_op(GetParam()),
                    {.types = "*", .options = "*", .limits = "post_ops==sum|sub|mul|div|min"}};
};

TEST_P(Contraction, AgreesWithPlainLoops) {
  const CaseGenerator generator({&contract}, {}, Scale::small);
  for (int index = 0; index < 1000; ++index) {
    const Case c = generator.at(3, index);
    ASSERT_TRUE(is_pass(verdict_on(c, plain_loops<long double>(c)))) << case_to_json(c);
  }
}

TEST_P(Contraction, AcceptsASumInF32) {
  const CaseGenerator generator({&contract}, {"f32", "bf16*", "f32s8f32"}, Scale::small);
  for (int index = 0; index < 1000; ++index) {
    const Case c = generator.at(4, index);
    ASSERT_TRUE(is_pass(verdict_on(c, plain_loops<float>(c)))) << case_to_json(c);
  }
}

INSTANTIATE_TEST_SUITE_P(Ops, Contraction, testing::Values("gemm", "conv"));

TEST(Reference, CrossesEveryBlockOfTheCore) {
  for (const char* types : {"f32", "f64", "u8s8s32"}) {
    Case c(gemm_op());
    for (const auto& [name, size] : {std::pair{"m", 199}, {"n", 19}, {"k", 261}}) c.set(name, size);
    c.add_main_operands(types);
    c = with_fill(c, 0);
    EXPECT_TRUE(compute_reference(c)[0].low.empty()) << types;
    EXPECT_EQ(verdict_on(c, plain_loops<double>(c)), Verdict::exact) << types;
  }
}

double expected_of(const Case& c, const Model& model = {}) {
  return load(c.tensor("dst").dtype, compute_reference(c, model)[0].value.data(), 0);
}

TEST(Reference, GivesTheSavedOverflowCaseAndItsWrongValue) {
  const Case c = load_case(ISADIFF_SOURCE_DIR "/cases/saved/onednn-1354-int8-overflow.json");
  Tensor dst = c.tensor("dst");
  dst.data = share(compute_reference(c)[0].value);
  EXPECT_THAT(numbers_of(dst), testing::ElementsAre(8095, 47455, -29131, 18316));
  dst.data = share(compute_reference(c, {.pair_sum = PairSum::saturates})[0].value);
  EXPECT_THAT(numbers_of(dst), testing::ElementsAre(8095, 33038, -29131, 18316));
}

TEST(Reference, AllowsAnyResultWhereTheSumOverflowsBeforeItIsScaled) {
  const auto is_unbounded = [](double src) {
    Case c = dot_product("f32s8f32", {src}, {42});
    c.add_operand("weights_scales", DType::f32).data = constant_fill(0x1p-6);
    const Bytes low = compute_reference(c)[0].low;
    return !low.empty() && std::isnan(load(DType::f32, low.data(), 0));
  };
  EXPECT_TRUE(is_unbounded(2.7e37));
  EXPECT_FALSE(is_unbounded(2.7e36));
}

TEST(Reference, ModelsTheKnownBehaviours) {
  EXPECT_EQ(expected_of(dot_product("s8s8s32", {127, 127, 127, 127}, {127, 127, 127, 127}),
                        {.pair_sum = PairSum::saturates}),
            510);
  EXPECT_EQ(
      expected_of(dot_product("s8s8s32", {-128, -128}, {-128, -128}), {.pair_sum = PairSum::wraps}),
      -32768);
  EXPECT_EQ(
      expected_of(dot_product("s8s8s32", {1, 1, 1, 1}, {1, 3, 5, 127}), {.halved_weights = true}),
      136);
  EXPECT_EQ(expected_of(dot_product("f32", {1e-40}, {1e10}), {.flushes_denormals = true}), 0);
  const Case odd_sum = dot_product("u8s8s32", std::vector(601, 255.0), std::vector(601, 127.0));
  EXPECT_EQ(expected_of(odd_sum), 19463385);
  EXPECT_EQ(expected_of(odd_sum, {.s32_via_f32 = true}), 19463384);
}

TEST(Reference, ModelsPairsThatRestartHalfwayThroughALongSum) {
  std::vector<double> weights(258);
  weights[129] = weights[130] = 127;
  const Case c = dot_product("u8s8s32", std::vector(258, 255.0), weights);
  EXPECT_EQ(expected_of(c, {.pair_sum = PairSum::saturates}), 64770);
  EXPECT_EQ(expected_of(c, {.pair_sum = PairSum::saturates, .pairs_restart = true}), 32767);
}

TEST(Reference, ModelsSignedPairsThatShiftTheWeights) {
  const Case c = dot_product("s8s8s32", {-112, -105}, {48, 1});
  EXPECT_EQ(expected_of(c, {.pair_sum = PairSum::saturates}), -5481);
  EXPECT_EQ(expected_of(c, {.pair_sum = PairSum::saturates, .shifts_weights = true}), -4992);
}

TEST(Reference, ModelsEachWayToPairTheTapsOfAWindow) {
  const auto saturating = [](const std::vector<double>& weights) {
    Case c(conv_op());
    set_windows(c, std::vector<Window>{{2, 2, 1, 1, 0, 0}, {3, 3, 1, 1, 0, 0}});
    c.add_main_operands("u8s8s32");
    c.tensor("src").data = constant_fill(255);
    c.tensor("weights").data = make_values(DType::s8, weights);
    std::vector<Neighbours> found;
    for (const Behaviour& behaviour : behaviours_for(c, {})) {
      if (!behaviour.model.s32_via_f32 && expected_of(c, behaviour.model) == 32767)
        found.push_back(behaviour.model.neighbours);
    }
    return found;
  };
  EXPECT_THAT(saturating({0, 0, 127, 127, 0, 0}), testing::ElementsAre(Neighbours::in_a_window));
  EXPECT_THAT(saturating({0, 0, 0, 127, 127, 0}), testing::ElementsAre(Neighbours::in_a_row));
  EXPECT_THAT(saturating({0, 0, 127, 0, 0, 127}), testing::ElementsAre(Neighbours::down_columns));
}

TEST(Reference, ModelsFlushingOfResultsAlone) {
  const Model model{.flushes_denormals = true, .reads_denormals = true};
  EXPECT_EQ(expected_of(dot_product("f32", {0x1p-140}, {0x1p30}), model), 0x1p-110);
  const ExpectedTensor tiny = compute_reference(dot_product("f32", {0x1p-140}, {2}), model)[0];
  EXPECT_LE(load(DType::f32, tiny.low.data(), 0), 0);
}

TEST(Reference, GivesTheSameWithSumsFromOtherModels) {
  for (const char* types : {"u8s8s32", "s8s8s32"}) {
    const Case c = dot_product(types, std::vector(258, 127.0), std::vector(258, 127.0));
    SumsCache cache;
    for (const Behaviour& behaviour : behaviours_for(c, {})) {
      EXPECT_EQ(compute_reference(c, behaviour.model, &cache)[0].value,
                compute_reference(c, behaviour.model)[0].value);
    }
  }
}

TEST(Reference, AllowsNoErrorOnExactDataAndLittleOnOther) {
  const Case exact = dot_product("f32", {1.5, 2}, {3, 0.25});
  EXPECT_EQ(verdict_on(exact, make_values(DType::f32, std::array{5 + 0x1p-21})), Verdict::mismatch);
  const Case real = dot_product("f32", {0.1, 0.2}, {0.3, 0.4});
  EXPECT_EQ(verdict_on(real, make_values(DType::f32, std::array{0.11 * (1 + 2e-7)})),
            Verdict::within);
  EXPECT_EQ(verdict_on(real, make_values(DType::f32, std::array{0.11 * (1 + 2e-6)})),
            Verdict::mismatch);
}

TEST(Reference, AllowsAnIntegerStepOnlyBesideATie) {
  const auto verdict = [](double scale, double got) {
    Case c = dot_product("u8s8s8", {5}, {5});
    c.add_operand("weights_scales", DType::f32).data = make_values(DType::f32, std::array{scale});
    return verdict_on(c, make_values(DType::s8, std::array{got}));
  };
  EXPECT_TRUE(is_pass(verdict(0.1, 2)) && is_pass(verdict(0.1, 3)));
  EXPECT_EQ(verdict(0.101, 2), Verdict::mismatch);
  EXPECT_EQ(verdict(0.5, 13), Verdict::mismatch) << "an exact tie goes to even";
}

TEST(Reference, AcceptsAlphaFoldedIntoADenormalFactor) {
  Case c = dot_product("f32", {72}, {0x5p-149});
  c.set("alpha", 0.5);
  EXPECT_EQ(verdict_on(c, make_values(DType::f32, std::array{72 * 0x2p-149})), Verdict::within);
  EXPECT_EQ(verdict_on(c, make_values(DType::f32, std::array{0x1p-130})), Verdict::mismatch);
}

TEST(Reference, KeepsNanInItsOwnRow) {
  const Case c = dot_product("f32", {NAN, 1, 2, 3}, {1, 1});
  EXPECT_EQ(verdict_on(c, make_values(DType::f32, std::array<double, 2>{NAN, 5})), Verdict::exact);
  EXPECT_EQ(verdict_on(c, make_values(DType::f32, std::array<double, 2>{NAN, NAN})),
            Verdict::mismatch);
  EXPECT_EQ(verdict_on(c, make_values(DType::f32, std::array<double, 2>{1, 5})), Verdict::mismatch);
}

}  // namespace
}  // namespace isadiff::test
