// The AArch64 tile kernels. Each file is compiled for its own tier, and holds nothing but these
// functions, so that no newer instruction can reach code that older CPUs run.
#pragma once

#include "core/portable_tile.hpp"

namespace isadiff::builtin {

using F32Shape = TileShape<float, float, 16>;
using Int8Shape = TileShape<int8_t, uint32_t, 16>;

void run_neon_f32(const Strip& strip);
void run_neon_exact(const Strip& strip);     // Packing::s8_pairs
void run_neon_wrapping(const Strip& strip);  // Packing::s8_pairs
void run_neon_dotprod(const Strip& strip);   // Packing::s8_quads
void run_neon_i8mm(const Strip& strip);      // Packing::s8_octets
void run_sve_f32(const Strip& strip);
void run_sve_int8(const Strip& strip);  // Packing::s8_quads

}  // namespace isadiff::builtin
