// Three-operand vector instructions that read the same at every width and in every encoding.
#pragma once

#include <xbyak/xbyak.h>

#include <atomic>
#include <memory>
#include <mutex>

#include "x86/isa.hpp"

namespace isadiff::builtin {

class Assembler : public Xbyak::CodeGenerator {
 public:
  // Ends writing. No page is ever both writable and executable.
  template <class Function>
  Function* finish() {
    setProtectModeRE();
    return reinterpret_cast<Function*>(getCode<uint8_t*>() + kEntryOffset);
  }

 protected:
  using Xmm = Xbyak::Xmm;
  using Operand = Xbyak::Operand;
  using RegExp = Xbyak::RegExp;
  using Label = Xbyak::Label;

  Assembler(const Isa& isa, int vector_bytes, size_t capacity)
      : CodeGenerator(capacity, Xbyak::DontSetProtectRWE), isa_(isa), vector_bytes_(vector_bytes) {
    setDefaultJmpNEAR(true);
    nop(kEntryOffset);
  }

  const Isa& isa() const { return isa_; }
  int vector_bytes() const { return vector_bytes_; }
  int lanes() const { return vector_bytes_ / 4; }
  bool legacy() const { return isa_.encoding == Encoding::legacy; }
  bool has_masks() const { return vector_bytes_ == 64; }

  Xmm vector(int index) const {
    if (vector_bytes_ == 64) return Xbyak::Zmm(index);
    return vector_bytes_ == 32 ? Xbyak::Ymm(index) : Xmm(index);
  }

  // The legacy encoding overwrites its first input, so there `to` must not be `b` alone.
  const Xmm& seeded(const Xmm& to, const Xmm& a) {
    if (to.getIdx() != a.getIdx()) movaps(to, a);
    return to;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the same statement
  }

  // clang-format off
  void add_f32(const Xmm& to, const Xmm& a, const Operand& b)      { legacy() ? addps(seeded(to, a), b) : vaddps(to, a, b); }
  void multiply_f32(const Xmm& to, const Xmm& a, const Operand& b) { legacy() ? mulps(seeded(to, a), b) : vmulps(to, a, b); }
  void subtract_f32(const Xmm& to, const Xmm& a, const Operand& b) { legacy() ? subps(seeded(to, a), b) : vsubps(to, a, b); }
  void divide_f32(const Xmm& to, const Xmm& a, const Operand& b)   { legacy() ? divps(seeded(to, a), b) : vdivps(to, a, b); }
  // Both give `b` when either is NaN.
  void min_f32(const Xmm& to, const Xmm& a, const Operand& b)      { legacy() ? minps(seeded(to, a), b) : vminps(to, a, b); }
  void max_f32(const Xmm& to, const Xmm& a, const Operand& b)      { legacy() ? maxps(seeded(to, a), b) : vmaxps(to, a, b); }
  void round_to_s32(const Xmm& to, const Xmm& from)                { legacy() ? cvtps2dq(to, from) : vcvtps2dq(to, from); }
  void add_s32(const Xmm& to, const Xmm& a, const Operand& b)      { legacy() ? paddd(seeded(to, a), b) : vpaddd(to, a, b); }
  void dot_s16(const Xmm& to, const Xmm& a, const Operand& b)      { legacy() ? pmaddwd(seeded(to, a), b) : vpmaddwd(to, a, b); }
  void dot_u8s8(const Xmm& to, const Xmm& a, const Operand& b)     { legacy() ? pmaddubsw(seeded(to, a), b) : vpmaddubsw(to, a, b); }
  void clear(const Xmm& to)                                        { legacy() ? xorps(to, to) : vxorps(to, to, to); }
  void load(const Xmm& to, const RegExp& from)                     { legacy() ? movups(to, ptr[from]) : vmovups(to, ptr[from]); }
  void store(const RegExp& to, const Xmm& from)                    { legacy() ? movups(ptr[to], from) : vmovups(ptr[to], from); }
  // clang-format on

  // Fills every 32-bit lane.
  void broadcast(const Xmm& to, const RegExp& from) {
    if (isa_.avx2) return vpbroadcastd(to, ptr[from]);
    if (!legacy()) return vbroadcastss(to, ptr[from]);
    movd(to, ptr[from]);
    pshufd(to, to, 0);
  }

  void leave_function() {
    if (!legacy()) vzeroupper();
    ret();
  }

 private:
  // Callers built with clang's -fsanitize=function read the bytes just before a function.
  static constexpr size_t kEntryOffset = 16;

  Isa isa_;
  int vector_bytes_;
};

// Code that the first call generates, and all threads share.
template <class Function>
class LazyCode {
 public:
  template <class Generate>
  Function* get(const Generate& generate) {
    if (Function* ready = function_.load(std::memory_order_acquire)) return ready;
    const std::lock_guard lock(mutex_);
    if (!code_) {
      std::unique_ptr<Assembler> code = generate();
      function_ = code->finish<Function>();
      code_ = std::move(code);
    }
    return function_;
  }

 private:
  std::atomic<Function*> function_ = nullptr;
  std::mutex mutex_;
  std::unique_ptr<Assembler> code_;
};

}  // namespace isadiff::builtin
