#pragma once

#include <isadiff/plugin.hpp>
#include <vector>

namespace isadiff::builtin {

// softmax, eltwise and reorder, on every x86 tier from sse41 up.
void add_elementwise_rows(std::vector<plugin::Kernel>& rows);

}  // namespace isadiff::builtin
