#include "reference/functions.hpp"

#include "cases/vectorized.hpp"
#include "reference/bounded.hpp"
#include "reference/elementary.hpp"

namespace isadiff {
namespace {

// Each function bounds the effect of its argument's error by its steepest slope over the whole
// interval, and adds the error of its own evaluation.
struct Functions {
  double alpha;
  double beta;
  Accuracy::Allowance allowance;
  Rounding rounding;

  // `ulp` is that of the value, or of the larger terms that cancel in the usual formula.
  Bounded approximation(double value, double inherited, double ulp) const {
    const double bound = inherited + allowance.ulps * ulp;
    return {value, bound + allowance.absolute + underflow_of(rounding, {value, bound})};
  }

  // The kernel's own value may lie in a higher binade.
  Bounded approximation(double value, double inherited) const {
    return approximation(value, inherited, f32_ulp(std::abs(value) + inherited));
  }

  // Which operand of min or max a NaN yields to differs among instruction sets.
  static Bounded clip(Bounded x, double low, double high) {
    const bool clipped = (x.value + x.bound < low) | (x.value - x.bound > high);
    const double bound = clipped ? 0 : x.bound;
    return {lesser(greater(x.value, low), high), std::isnan(x.value) ? unbounded : bound};
  }

  // As leaky_relu with a slope of 0, it makes a NaN of -inf.
  static Bounded relu(Bounded x) {
    const Bounded y = clip(x, 0, HUGE_VAL);
    return {y.value, x.value == -HUGE_VAL ? unbounded : y.bound};
  }

  Bounded leaky_relu(Bounded x) const {
    const Bounded leak = multiply(rounding, x, {alpha});
    const double of_negative = x.value + x.bound > 0 ? greater(leak.bound, x.bound) : leak.bound;
    const double value = x.value > 0 ? x.value : leak.value;
    const double bound = x.value - x.bound >= 0 ? x.bound : of_negative;
    return {value, std::isnan(value) ? unbounded : bound};
  }

  Bounded linear(Bounded x) const {
    return add(rounding, unless_overflowed(rounding, multiply(rounding, x, {alpha})), {beta});
  }

  // The argument may or may not have left the domain.
  static bool straddles_zero(Bounded x) { return (x.bound > 0) & (std::abs(x.value) <= x.bound); }

  Bounded sqrt(Bounded x) const {
    const double value = std::sqrt(x.value);
    const double inherited = scaled_bound(x.bound, 1 / (value * (2 - x.bound / x.value)));
    const double bound = rounded(rounding, value, inherited).bound +
                         allowance.ulps * f32_ulp(value) + allowance.absolute;
    return {value, straddles_zero(x) ? unbounded : bound};
  }

  Bounded exp(Bounded x) const {
    const double value = elementary::exp(x.value);
    return approximation(value, value * growth(x.bound));
  }

  // Just under 1, the logarithms of exponent and mantissa cancel.
  Bounded log(Bounded x) const {
    const double value = elementary::log(x.value);
    const double inherited = scaled_bound(x.bound, 1 / (std::abs(x.value) - x.bound));
    const double ulp = f32_ulp(greater(std::abs(value) + inherited, std::numbers::ln2));
    return {value, straddles_zero(x) ? unbounded : approximation(value, inherited, ulp).bound};
  }

  // The slope changes by a factor of e^2 at most over a distance of 1.
  Bounded tanh(Bounded x) const {
    const double value = elementary::tanh(x.value);
    return approximation(value, lesser((1 - value * value) * growth(2 * x.bound) / 2, x.bound));
  }

  // 1 / (1 + e^-x) is 0 once e^-x overflows.
  static Bounded true_logistic(Bounded x) {
    const double value = elementary::logistic(x.value);
    const double inherited = lesser(value * (1 - value) * growth(x.bound), x.bound / 4);
    return {value, inherited + (value - inherited < 0x1.001p-128 ? value : 0)};
  }

  Bounded logistic(Bounded x) const {
    const Bounded y = true_logistic(x);
    return approximation(y.value, y.bound);
  }

  Bounded elu(Bounded x) const {
    const double slope = greater(std::abs(alpha), 1);
    const double value = x.value > 0 ? x.value : alpha * elementary::expm1(x.value);
    const Bounded negative = approximation(value, slope * x.bound, std::abs(alpha) * f32_ulp(0.5));
    return {value, x.value - x.bound > 0 ? x.bound : negative.bound};
  }

  // x times a gate from 0 to 1. An infinite x may meet a gate of 0.
  static Bounded gated(Bounded x, Bounded y) {
    return {y.value, std::abs(x.value) == HUGE_VAL ? unbounded : y.bound};
  }

  Bounded swish(Bounded x) const {
    const Bounded gate = true_logistic(multiply(rounding, x, {alpha}));
    // A gate that is denormal, or is taken as 0, has an absolute error, which x magnifies.
    const bool tiny = gate.value - gate.bound < 0x1p-126;
    const double lost = lesser(gate.magnitude(), (1 + allowance.ulps) * rounding.underflow);
    const double of_gate = gate.bound + (tiny ? lost : 0);
    return gated(
        x, approximation(x.value * gate.value, x.bound * gate.value + x.magnitude() * of_gate));
  }

  Bounded hardswish(Bounded x) const {
    Bounded y = multiply(rounding, x, clip(linear(x), 0, 1));
    y.bound += allowance.ulps * f32_ulp(y.value) + allowance.absolute;
    return gated(x, y);
  }

  // 1 + erf and 1 + tanh cancel for negative x, until they are 0 in any arithmetic.
  Bounded gelu(Bounded x, double gate) const {
    constexpr double steepest = 1.13;
    constexpr double vanished = -16;
    const double size = std::abs(greater(x.value, vanished)) + x.bound;
    return gated(x, approximation(x.value * gate, steepest * x.bound, f32_ulp(size) / 2));
  }

  Bounded gelu_erf(Bounded x) const { return gelu(x, elementary::normal_distribution(x.value)); }

  Bounded gelu_tanh(Bounded x) const {
    constexpr double root_of_8_over_pi = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    const double cubic = x.value * (1 + 0.044715 * x.value * x.value);
    return gelu(x, elementary::logistic(root_of_8_over_pi * cubic));
  }
};

// Leaves special values to the caller, whose tests for them would keep these loops from
// vectorizing.
void evaluate(Function function, const Functions& functions, const double* values,
              const double* bounds, size_t count, Chunk& results, Chunk& errors) {
  const auto apply = [&](const auto& one) {
    vectorized([=, &results, &errors] {
      for (size_t i = 0; i < count; ++i) {
        const Bounded y = one(functions, Bounded{values[i], bounds[i]});
        results[i] = y.value;
        errors[i] = y.bound;
      }
    });
  };
  using F = const Functions&;
  // clang-format off
  switch (function) {
    case Function::relu:       return apply([](F f, Bounded x) { return f.relu(x); });
    case Function::leaky_relu: return apply([](F f, Bounded x) { return f.leaky_relu(x); });
    case Function::clip:       return apply([](F f, Bounded x) { return f.clip(x, f.alpha, f.beta); });
    case Function::linear:     return apply([](F f, Bounded x) { return f.linear(x); });
    case Function::abs:        return apply([](F, Bounded x) { return Bounded{std::abs(x.value), x.bound}; });
    case Function::sqrt:       return apply([](F f, Bounded x) { return f.sqrt(x); });
    case Function::exp:        return apply([](F f, Bounded x) { return f.exp(x); });
    case Function::log:        return apply([](F f, Bounded x) { return f.log(x); });
    case Function::tanh:       return apply([](F f, Bounded x) { return f.tanh(x); });
    case Function::logistic:   return apply([](F f, Bounded x) { return f.logistic(x); });
    case Function::elu:        return apply([](F f, Bounded x) { return f.elu(x); });
    case Function::swish:      return apply([](F f, Bounded x) { return f.swish(x); });
    case Function::hardswish:  return apply([](F f, Bounded x) { return f.hardswish(x); });
    case Function::gelu_erf:   return apply([](F f, Bounded x) { return f.gelu_erf(x); });
    default:                   return apply([](F f, Bounded x) { return f.gelu_tanh(x); });
  }
  // clang-format on
}

}  // namespace

Accuracy::Allowance allowance_for(Function function, const Accuracy& accuracy) {
  const auto usual_ulps = [function] {
    using enum Function;
    if (function == exp || function == log) return 2.0;
    if (function == tanh || function == logistic || function == elu) return 4.0;
    return function == swish || function == gelu_erf || function == gelu_tanh ? 6.0 : 0.0;
  };
  // "*" is for approximations, which the piecewise linear functions do not need.
  if (function <= Function::abs) return accuracy.get_named_allowance(name_of(function));
  return accuracy.of(name_of(function), {usual_ulps()});
}

void apply_eltwise(const PostOp& function, const Accuracy& accuracy, const Rounding& rounding,
                   std::span<double> values, std::span<double> bounds, Arguments arguments) {
  const Functions functions{function.alpha, function.beta,
                            allowance_for(function.function, accuracy), rounding};
  const double of_nan = arguments == Arguments::input ? 0 : unbounded;
  Chunk results;
  Chunk errors;
  for (size_t done = 0; done < values.size(); done += chunk_size) {
    const size_t count = std::min<size_t>(chunk_size, values.size() - done);
    double* value = &values[done];
    double* bound = &bounds[done];
    evaluate(function.function, functions, value, bound, count, results, errors);
    if (function.function <= Function::abs && functions.allowance != Accuracy::Allowance()) {
      for (size_t i = 0; i < count; ++i)
        errors[i] = functions.approximation(results[i], errors[i]).bound;
    }
    vectorized([=, &results, &errors] {
      for (size_t i = 0; i < count; ++i) {
        const double worst = greater(errors[i], bound[i]);
        const double of_special =
            (std::isnan(value[i]) ? of_nan : 0) + (worst == unbounded ? worst : 0);
        const double of_finite = std::abs(results[i]) < HUGE_VAL ? settled(errors[i]) : 0;
        bound[i] = of_special + of_finite;
        value[i] = results[i];
      }
    });
  }
}

}  // namespace isadiff
