// The table of tile kernels for this architecture.
#pragma once

#include <string>
#include <vector>

#include "core/tile.hpp"

namespace isadiff::builtin {

struct Tier {
  std::string name;
  std::string variant;  // Empty, or a suffix that tells a second kernel of one tier from the first.
  std::string implementation;
  bool runs_here;
  TileKernel f32;
  TileKernel exact_int8;
  // The usual sequence with a 16-bit intermediate, or the exact one where there is no call for it.
  TileKernel classic_int8;
};

// From `scalar` up to the fastest. Making the table runs no kernel and generates no code.
const std::vector<Tier>& tiers();

Tier scalar_tier();

}  // namespace isadiff::builtin
