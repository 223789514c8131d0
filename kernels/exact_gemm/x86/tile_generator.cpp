#include "x86/tile_generator.hpp"

#include <cstddef>

#include "x86/avx2_packer.hpp"

namespace isadiff::builtin {
namespace {

// Uses only registers that the System V ABI lets a function change, and the red zone.
class TileGenerator : public Assembler {
 public:
  explicit TileGenerator(const TileSpec& spec)
      : Assembler(
            spec.isa,
            spec.arithmetic == Arithmetic::f32 ? spec.isa.float_bytes : spec.isa.integer_bytes,
            8192),
        spec_(spec),
        vectors_(static_cast<int>(divide_up(spec.columns, lanes()))) {
    if (has_masks()) kmovw(k1, edx);
    if (is(Arithmetic::saturating)) load_ones();
    if (is(Arithmetic::winograd)) find_column_terms();
    mov(tile_src_, ptr[strip_ + offsetof(Strip, src)]);
    mov(sums_, ptr[strip_ + offsetof(Strip, sums)]);
    mov(sums_stride_, ptr[strip_ + offsetof(Strip, sums_stride)]);
    shl(sums_stride_, 2);

    Label next_tile;
    L(next_tile);
    start_sums();
    multiply_along_k();
    finish_sums();
    add(tile_src_, spec_.rows * kSrcRowBytes);
    dec(tiles_);
    jnz(next_tile);
    leave_function();
  }

 private:
  bool is(Arithmetic arithmetic) const { return spec_.arithmetic == arithmetic; }

  Xmm sum(int row, int column) const { return vector(row * vectors_ + column); }
  Xmm weights(int column) const { return sum(spec_.rows, column); }
  Xmm src() const { return weights(vectors_); }
  Xmm product() const { return weights(vectors_ + 1); }
  Xmm extra(int index) const { return weights(vectors_ + 2 + index); }

  RegExp src_at(int row, int step) const { return src_ + row * kSrcRowBytes + step * 4; }
  RegExp weights_at(int column, int step) const {
    return weights_ + step * spec_.panel_columns * 4 + column * vector_bytes();
  }
  RegExp column_term_at(int column) const { return rsp - (column + 1) * vector_bytes(); }

  void load_ones() {
    mov(dword[rsp - 4], 0x00010001);
    broadcast(extra(0), rsp - 4);
  }

  // Emits `body(step)` for as long as `unroll` steps remain; it covers `stride` steps at a time.
  template <class Body>
  void loop(int unroll, int stride, const Body& body) {
    Label next, done;
    sub(steps_, unroll);
    jl(done);
    L(next);
    for (int step = 0; step < unroll; step += stride) body(step);
    add(src_, unroll * 4);
    add(weights_, unroll * spec_.panel_columns * 4);
    sub(steps_, unroll);
    jge(next);
    L(done);
    add(steps_, unroll);
  }

  void rewind() {
    mov(weights_, ptr[strip_ + offsetof(Strip, weights)]);
    mov(steps_, ptr[strip_ + offsetof(Strip, steps)]);
  }

  // Leaves the negated sums of b0*b1 in the red zone.
  void find_column_terms() {
    for (int column = 0; column < vectors_; ++column) clear(sum(0, column));
    rewind();
    loop(2, 2, [&](int step) {
      for (int column = 0; column < vectors_; ++column) {
        load(product(), weights_at(column, step));
        vpmaddwd(product(), product(), ptr[weights_at(column, step + 1)]);
        vpsubd(sum(0, column), sum(0, column), product());
      }
    });
    for (int column = 0; column < vectors_; ++column) store(column_term_at(column), sum(0, column));
  }

  void start_sums() {
    mov(src_, sums_);
    for (int row = 0; row < spec_.rows; ++row) {
      for (int line = 0; line < spec_.columns * 4 + 60; line += 64) prefetcht0(ptr[src_ + line]);
      add(src_, sums_stride_);
      if (is(Arithmetic::winograd))
        broadcast(src(), tile_src_ + row * kSrcRowBytes + kRowTermOffset);
      for (int column = 0; column < vectors_; ++column) {
        if (is(Arithmetic::winograd)) {
          load(sum(row, column), column_term_at(column));
          vpsubd(sum(row, column), sum(row, column), src());
        } else {
          clear(sum(row, column));
        }
      }
    }
  }

  void multiply_along_k() {
    mov(src_, tile_src_);
    rewind();
    if (is(Arithmetic::winograd)) {
      for (int unroll : {8, 2}) loop(unroll, 2, [&](int step) { multiply_two_steps(step); });
    } else {
      loop(4, 1, [&](int step) { multiply_step(step); });
    }
    loop(1, 1, [&](int step) { multiply_step(step); });
  }

  void multiply_step(int step) {
    for (int column = 0; column < vectors_; ++column)
      load(weights(column), weights_at(column, step));
    for (int row = 0; row < spec_.rows; ++row) {
      broadcast(src(), src_at(row, step));
      for (int column = 0; column < vectors_; ++column) {
        multiply_add(sum(row, column), src(), weights(column));
      }
    }
  }

  void multiply_add(const Xmm& sum, const Xmm& src, const Xmm& weights) {
    switch (spec_.arithmetic) {
      case Arithmetic::f32:
        if (isa().avx2) return vfmadd231ps(sum, src, weights);
        multiply_f32(product(), src, weights);
        break;
      case Arithmetic::widened:
      case Arithmetic::winograd:
        dot_s16(product(), src, weights);
        break;
      case Arithmetic::saturating:
        dot_u8s8(product(), src, weights);
        dot_s16(product(), product(), extra(0));
        break;
      case Arithmetic::vnni:
        return vpdpbusd(sum, src, weights,
                        isa().encoding == Encoding::vex ? Xbyak::VexEncoding : Xbyak::EvexEncoding);
    }
    add_to(sum, product());
  }

  // As many instructions as two plain steps, but most of them additions, which any port can run.
  void multiply_two_steps(int step) {
    for (int column = 0; column < vectors_; ++column)
      load(weights(column), weights_at(column, step));
    for (int row = 0; row < spec_.rows; ++row) {
      broadcast(src(), src_at(row, step + 1));
      broadcast(extra(0), src_at(row, step));
      for (int column = 0; column < vectors_; ++column) {
        vpaddw(product(), src(), weights(column));
        vpaddw(extra(1), extra(0), ptr[weights_at(column, step + 1)]);
        dot_s16(product(), product(), extra(1));
        add_to(sum(row, column), product());
      }
    }
  }

  void add_to(const Xmm& sum, const Xmm& term) {
    is(Arithmetic::f32) ? add_f32(sum, sum, term) : add_s32(sum, sum, term);
  }

  template <class Action>
  void for_each_sum(const Action& action) {
    mov(src_, sums_);
    for (int row = 0; row < spec_.rows; ++row) {
      for (int column = 0; column < vectors_; ++column) {
        action(sum(row, column), src_ + column * vector_bytes(), column == vectors_ - 1);
      }
      add(src_, sums_stride_);
    }
  }

  void finish_sums() {
    Label replace;
    cmp(byte[strip_ + offsetof(Strip, accumulate)], 0);
    je(replace);
    for_each_sum([&](const Xmm& sum, const RegExp& place, bool last) {
      last ? load_last(product(), place) : load(product(), place);
      add_to(sum, product());
    });
    L(replace);
    for_each_sum([&](const Xmm& sum, const RegExp& place, bool last) {
      last ? store_last(place, sum) : store(place, sum);
    });
    mov(sums_, src_);
  }

  int last_lanes() const { return spec_.columns - (vectors_ - 1) * lanes(); }

  // Without mask registers a tail moves lane by lane. vmaskmovps would do, but QEMU faults when
  // its unused lanes touch a guard page.
  void load_last(const Xmm& to, const RegExp& from) {
    if (has_masks()) return vmovups(to | k1 | T_z, ptr[from]);
    if (last_lanes() == lanes()) return load(to, from);
    const Xmm low(to.getIdx()), high(src().getIdx());
    for (int lane = 0; lane < last_lanes(); ++lane) {
      const Xmm& half = lane < 4 ? low : high;
      if (lane % 4 == 0) clear(half);
      legacy() ? pinsrd(half, ptr[from + lane * 4], lane)
               : vpinsrd(half, half, ptr[from + lane * 4], lane % 4);
    }
    if (last_lanes() > 4) vinsertf128(Xbyak::Ymm(to.getIdx()), Xbyak::Ymm(to.getIdx()), high, 1);
  }

  void store_last(const RegExp& to, const Xmm& from) {
    if (has_masks()) return vmovups(ptr[to] | k1, from);
    if (last_lanes() == lanes()) return store(to, from);
    const Xmm half(from.getIdx());
    for (int lane = 0; lane < last_lanes(); ++lane) {
      if (lane == 4) vextractf128(half, Xbyak::Ymm(from.getIdx()), 1);
      legacy() ? pextrd(ptr[to + lane * 4], half, lane)
               : vpextrd(ptr[to + lane * 4], half, lane % 4);
    }
  }

  const Xbyak::Reg64 strip_ = rdi, tiles_ = rsi, tile_src_ = r8, sums_ = r9, sums_stride_ = r10;
  const Xbyak::Reg64 src_ = rax, weights_ = rcx, steps_ = rdx;
  TileSpec spec_;
  int vectors_;
};

}  // namespace

std::unique_ptr<Assembler> generate_tile(const TileSpec& spec) {
  return std::make_unique<TileGenerator>(spec);
}

}  // namespace isadiff::builtin
