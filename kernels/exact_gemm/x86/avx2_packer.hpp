#pragma once

#include "core/pack.hpp"

namespace isadiff::builtin {

// Winograd's inner product takes two steps of K in one multiplication:
//   a0*b0 + a1*b1 = (a0 + b1) * (a1 + b0) - a0*a1 - b0*b1.
// The sum of a0*a1 depends only on the src row, so it is found while packing, and left here.
constexpr int64_t kRowTermOffset = kSrcRowBytes - 4;

// Packs Packing::s16_pairs. Skinny products spend most of their time on this, and the compilers
// make the portable loops several times slower.
Packer avx2_widening_packer();

}  // namespace isadiff::builtin
