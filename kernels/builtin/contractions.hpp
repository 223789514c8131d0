// gemm and conv on any tile kernel.
#pragma once

#include <isadiff/plugin.hpp>
#include <string>
#include <vector>

#include "core/tile.hpp"

namespace isadiff::builtin {

void run_gemm(const TileKernel& kernel, const plugin::Call& call);
void run_conv(const TileKernel& kernel, const plugin::Call& call);

// The plugin rows of one tile kernel. An op with no types gets no row.
struct Contractions {
  std::string name;  // Follows the op in the name of a row.
  std::string tier;
  std::string implementation;
  TileKernel kernel;
  std::string gemm_types;
  std::string conv_types;
};
void add_rows(std::vector<plugin::Kernel>& rows, const Contractions& contractions);

}  // namespace isadiff::builtin
