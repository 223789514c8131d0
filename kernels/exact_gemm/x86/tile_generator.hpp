// Generates the gemm micro-kernels of every x86 tier.
#pragma once

#include <functional>
#include <memory>

#include "core/tile.hpp"
#include "x86/assembler.hpp"

namespace isadiff::builtin {

enum class Arithmetic {
  f32,
  widened,     // vpmaddwd on 16-bit operands. Exact.
  winograd,    // The same sums with half the multiplications: see avx2_packer.hpp. Exact.
  saturating,  // vpmaddubsw, whose pairs saturate at 16 bits.
  vnni,        // vpdpbusd. Exact.
};

struct TileSpec {
  Isa isa;
  Arithmetic arithmetic;
  int panel_columns;
  int rows;
  int columns;  // With mask registers: a whole number of vectors, of which the last is masked.
};

// The code is a TileFunction. It works through `tiles` tiles, one below the other.
using TileFunction = void(const Strip* strip, int64_t tiles, uint32_t last_vector_mask);
std::unique_ptr<Assembler> generate_tile(const TileSpec& spec);

// A kernel that generates each size of tile when it is first needed, and keeps it.
TileKernel jit_kernel(
    const Isa& isa, Arithmetic arithmetic,
    const std::function<std::unique_ptr<Assembler>(const TileSpec&)>& generate = generate_tile);

}  // namespace isadiff::builtin
