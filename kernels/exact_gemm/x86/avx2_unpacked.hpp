#pragma once

#include "core/tile.hpp"

namespace isadiff::builtin {

// TileKernel::run_unpacked for src packed by avx2_widening_packer.
int64_t run_avx2_unpacked(const Strip& strip, const Matrix& weights, int64_t depth);

}  // namespace isadiff::builtin
