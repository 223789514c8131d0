#include "reference/functions.hpp"

#include <gtest/gtest.h>
#include <mpfr.h>

#include <algorithm>

#include "cases/ops.hpp"
#include "reference/bounded.hpp"

namespace isadiff {
namespace {

using Unary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using Binary = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

class Precise {
 public:
  Precise(double value) {  // NOLINT(google-explicit-constructor): formulas read as written.
    mpfr_init2(number_, 128);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  Precise(const Precise& other) : Precise(0) { mpfr_set(number_, other.number_, MPFR_RNDN); }
  Precise& operator=(const Precise&) = delete;
  ~Precise() { mpfr_clear(number_); }

  double value() const { return mpfr_get_d(number_, MPFR_RNDN); }
  Precise then(Unary function) const {
    Precise result(0);
    function(result.number_, number_, MPFR_RNDN);
    return result;
  }
  Precise operator+(const Precise& other) const { return with(mpfr_add, other); }
  Precise operator*(const Precise& other) const { return with(mpfr_mul, other); }
  Precise operator/(const Precise& other) const { return with(mpfr_div, other); }

 private:
  Precise with(Binary function, const Precise& other) const {
    Precise result(0);
    function(result.number_, number_, other.number_, MPFR_RNDN);
    return result;
  }

  mpfr_t number_;
};

Precise logistic(const Precise& x) { return Precise(1) / ((x * -1).then(mpfr_exp) + 1); }

Precise by_mpfr(const PostOp& f, const Precise& x) {
  const Precise pi = Precise(-1).then(mpfr_acos);
  const Precise line = x * f.alpha + f.beta;
  // clang-format off
  switch (f.function) {
    case Function::relu:       return std::max(x.value(), 0.0);
    case Function::leaky_relu: return x.value() > 0 ? x : x * f.alpha;
    case Function::clip:       return std::clamp<double>(x.value(), f.alpha, f.beta);
    case Function::linear:     return line;
    case Function::abs:        return std::abs(x.value());
    case Function::sqrt:       return x.then(mpfr_sqrt);
    case Function::exp:        return x.then(mpfr_exp);
    case Function::log:        return x.then(mpfr_log);
    case Function::tanh:       return x.then(mpfr_tanh);
    case Function::logistic:   return logistic(x);
    case Function::elu:        return x.value() > 0 ? x : x.then(mpfr_expm1) * f.alpha;
    case Function::swish:      return x * logistic(x * f.alpha);
    case Function::hardswish:  return x * std::clamp(line.value(), 0.0, 1.0);
    // erfc is slow far out, where it is 0 or 2 to any precision that matters here.
    case Function::gelu_erf:   return x * (Precise(std::clamp(-x.value(), -30.0, 30.0)) / Precise(2).then(mpfr_sqrt)).then(mpfr_erfc) / 2;
    default:                   return x * logistic((Precise(8) / pi).then(mpfr_sqrt) * (x + x * x * x * 0.044715));
  }
  // clang-format on
}

Bounded evaluate(const PostOp& function, Bounded x, const Model& model = {},
                 Arguments arguments = Arguments::input) {
  Case c(eltwise_op());
  c.add_main_operands("f32");
  apply_eltwise(function, model.accuracy, Rounding(c, model), {&x.value, 1}, {&x.bound, 1},
                arguments);
  return x;
}

std::vector<double> draw_inputs(const Fill& fill, int64_t count) {
  return numbers_of({.dims = {count}, .data = fill});
}

class EachFunction : public testing::TestWithParam<int> {
 protected:
  PostOp function{static_cast<Function>(GetParam()), -0.75F, 0.5F};
};

TEST_P(EachFunction, AgreesWithMpfrToA4096thOfAnUlp) {
  for (const Fill& fill :
       {Fill{FillKind::binades, -0x1p127, 0x1p127, 0x1p-149, 1},
        Fill{FillKind::uniform, -110, 110, 1, 2}, Fill{FillKind::uniform, -4, 4, 1, 3},
        Fill{FillKind::uniform, 0.999, 1.001, 1, 4}}) {
    for (const double x : draw_inputs(fill, 500)) {
      const double expected = by_mpfr(function, x).value();
      const double got = evaluate(function, {x}).value;
      if (std::isnan(expected)) {
        ASSERT_TRUE(std::isnan(got)) << x;
      } else if (std::abs(expected) > 0x1p129) {
        ASSERT_EQ(round_to(DType::f32, got), round_to(DType::f32, expected)) << x;
      } else {
        ASSERT_NEAR(got, expected, ulp_at(DType::f32, expected) / 4096) << x;
      }
    }
  }
}

TEST_P(EachFunction, BoundCoversEveryArgumentWithinTheIncomingBound) {
  for (const double bound : {1e-6, 1e-3, 0.3, 5.0}) {
    for (const double x :
         draw_inputs({FillKind::binades, -32, 32, 0x1p-12, 5, {0, -0.75, 0.5, 2.0 / 3}}, 100)) {
      const Bounded y = evaluate(function, {x, bound});
      for (const double share : {-1.0, -0.5, 0.25, 1.0}) {
        const double other = evaluate(function, {x + share * bound}).value;
        if (y.bound == unbounded || (std::isnan(other) && std::isnan(y.value))) continue;
        ASSERT_LE(std::abs(other - y.value), y.bound * (1 + 1e-6)) << x << " within " << bound;
      }
    }
  }
}

TEST_P(EachFunction, BoundIsAFewUlpsAwayFromItsZeros) {
  for (const double x : {0.125, 3.0, 7.5}) {
    const Bounded y = evaluate({function.function, 0.25F, 0.5F}, {x});
    EXPECT_LE(y.bound, 10 * ulp_at(DType::f32, y.value)) << x;
  }
}

INSTANTIATE_TEST_SUITE_P(Eltwise, EachFunction, testing::Range(0, static_cast<int>(Function::sum)),
                         [](const auto& row) { return std::string(function_names[row.param]); });

TEST(Eltwise, ExactFunctionsStayExact) {
  EXPECT_EQ(evaluate({Function::relu}, {0.1F}).bound, 0);
  EXPECT_EQ(evaluate({Function::relu}, {-1, 0.5}).bound, 0);
  EXPECT_EQ(evaluate({Function::abs}, {-0.1F}).bound, 0);
  EXPECT_EQ(evaluate({Function::clip, 0, 6}, {7, 0.5}).bound, 0);
  EXPECT_EQ(evaluate({Function::linear, 0.5F, 3}, {5}).bound, 0);
  EXPECT_EQ(evaluate({Function::sqrt}, {2.25}).bound, 0);
}

TEST(Eltwise, NanMustPassThroughAnInputButNotThroughAKinkOrAPostOp) {
  EXPECT_EQ(evaluate({Function::exp}, {NAN}).bound, 0);
  EXPECT_TRUE(std::isnan(evaluate({Function::exp}, {NAN}).value));
  EXPECT_EQ(evaluate({Function::exp}, {NAN}, {}, Arguments::computed).bound, unbounded);
  EXPECT_EQ(evaluate({Function::relu}, {NAN}).bound, unbounded);
  EXPECT_EQ(evaluate({Function::relu}, {-HUGE_VAL}).bound, unbounded);
  EXPECT_EQ(evaluate({Function::clip, 0, 6}, {NAN}).bound, unbounded);
}

TEST(Eltwise, FlushingExplainsZeroOnlyForADenormalResult) {
  const auto allows_zero = [](double x, const Model& model) {
    const Bounded y = evaluate({Function::exp}, {x}, model);
    return y.bound >= y.value;
  };
  EXPECT_FALSE(allows_zero(-88, {}));
  EXPECT_TRUE(allows_zero(-88, {.flushes_denormals = true}));
  EXPECT_LT(evaluate({Function::exp}, {-87}, {.flushes_denormals = true}).bound, 1e-44);
  EXPECT_TRUE(allows_zero(-87, {.accuracy = Accuracy("exp:2:2e-38")}));
}

}  // namespace
}  // namespace isadiff
