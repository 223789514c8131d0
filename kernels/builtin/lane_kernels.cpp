#include "lane_kernels.hpp"

#include <array>
#include <bit>
#include <map>
#include <numbers>

#include "x86/assembler.hpp"

namespace isadiff::builtin {
namespace {

class PassGenerator : public Assembler {
 public:
  PassGenerator(const Isa& isa, Pass pass) : Assembler(isa, isa.float_bytes, 4096) {
    pass == Pass::maximum || pass == Pass::sum ? reduce(pass) : map(pass);
    leave_function();
    align(vector_bytes());
    for (auto& [bits, label] : constants_) {
      L(label);
      for (int lane = 0; lane < lanes(); ++lane) dd(bits);
    }
  }

 private:
  static constexpr int kBlockBytes = kLaneBlock * sizeof(float);

  Xbyak::Address constant(float value) {
    return ptr[rip + constants_[std::bit_cast<uint32_t>(value)]];
  }
  void set(const Xmm& to, float value) {
    legacy() ? movaps(to, constant(value)) : vmovaps(to, constant(value));
  }

  void map(Pass pass) {
    const Xmm x = vector(0);
    Label next;
    imul(blocks_, blocks_, kBlockBytes / vector_bytes());
    L(next);
    load(x, values_);
    store(values_, compute(pass, x, ptr[operand_]));
    add(values_, vector_bytes());
    add(operand_, vector_bytes());
    dec(blocks_);
    jnz(next);
  }

  void reduce(Pass pass) {
    const auto for_each_vector = [&](const auto& action) {
      for (int i = 0; i < kBlockBytes / vector_bytes(); ++i) action(vector(i), i * vector_bytes());
    };
    Label next, test;
    for_each_vector([&](const Xmm& part, int offset) { load(part, values_ + offset); });
    jmp(test);
    L(next);
    add(values_, kBlockBytes);
    for_each_vector(
        [&](const Xmm& part, int offset) { compute(pass, part, ptr[values_ + offset]); });
    L(test);
    dec(blocks_);
    jnz(next);
    for_each_vector([&](const Xmm& part, int offset) { store(operand_ + offset, part); });
  }

  // Returns the register that holds the result. With an operand, that is `x`.
  Xmm compute(Pass pass, const Xmm& x, const Operand& operand) {
    switch (pass) {
      case Pass::relu:
        max_f32(x, x, constant(0));
        break;
      case Pass::exp:
        return exponential(x);
      case Pass::round_to_s8:
      case Pass::round_to_u8:
        clamp(x, pass == Pass::round_to_s8 ? -128 : 0, pass == Pass::round_to_s8 ? 127 : 255);
        round(x);
        break;
      case Pass::add:
      case Pass::sum:
        add_f32(x, x, operand);
        break;
      case Pass::subtract:
        subtract_f32(x, x, operand);
        break;
      case Pass::multiply:
        multiply_f32(x, x, operand);
        break;
      case Pass::divide:
        divide_f32(x, x, operand);
        break;
      case Pass::maximum:
        max_f32(x, x, operand);
        break;
    }
    return x;
  }

  // Keeps NaN.
  void clamp(const Xmm& x, float low, float high) {
    const Xmm raised = vector(1);
    set(raised, low);
    max_f32(raised, raised, x);
    set(x, high);
    min_f32(x, x, raised);
  }

  // For |x| < 2^22, adding this leaves no bit for a fraction.
  void round(const Xmm& x) {
    add_f32(x, x, constant(0x1.8p23F));
    subtract_f32(x, x, constant(0x1.8p23F));
  }

  // Builds the exponent field by conversion, as AVX has no 256-bit integer shift.
  void multiply_by_two_to_the(const Xmm& x, const Xmm& power) {
    add_f32(power, power, constant(127));
    multiply_f32(power, power, constant(0x1p23F));
    round_to_s32(power, power);
    multiply_f32(x, x, power);
  }

  // exp(x) = 2^n * exp(r), where r = x - n * ln 2 is small enough for a Taylor series.
  Xmm exponential(const Xmm& x) {
    // The high part has so few bits that its product with n is exact.
    constexpr float kLn2High = 0x1.62ep-1F;
    constexpr auto kLn2Low = static_cast<float>(std::numbers::ln2 - kLn2High);
    const Xmm n = vector(1), temporary = vector(2), y = vector(3);
    clamp(x, -105, 89);
    multiply_f32(n, x, constant(std::numbers::log2e_v<float>));
    round(n);
    for (const float part : {kLn2High, kLn2Low}) {
      multiply_f32(temporary, n, constant(part));
      subtract_f32(x, x, temporary);
    }

    multiply_f32(y, x, constant(1.0F / 5040));
    for (const float factorial : {720, 120, 24, 6, 2}) {
      add_f32(y, y, constant(1 / factorial));
      multiply_f32(y, y, x);
    }
    multiply_f32(y, y, x);
    add_f32(y, y, x);
    add_f32(y, y, constant(1));

    // In two halves, because 2^n alone may overflow or be denormal.
    multiply_f32(temporary, n, constant(0.5F));
    round(temporary);
    subtract_f32(n, n, temporary);
    multiply_by_two_to_the(y, temporary);
    multiply_by_two_to_the(y, n);
    return y;
  }

  const Xbyak::Reg64 values_ = rdi, operand_ = rsi, blocks_ = rdx;
  std::map<uint32_t, Label> constants_;
};

}  // namespace

LaneKernels jit_lane_kernels(const Isa& isa) {
  using Code = LazyCode<void(float*, float*, int64_t)>;
  auto passes = std::make_shared<std::array<Code, static_cast<size_t>(Pass::sum) + 1>>();
  return [isa, passes](Pass pass, float* values, float* operand, int64_t blocks) {
    const auto generate = [&] { return std::make_unique<PassGenerator>(isa, pass); };
    (*passes)[static_cast<size_t>(pass)].get(generate)(values, operand, blocks);
  };
}

}  // namespace isadiff::builtin
