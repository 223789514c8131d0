#pragma once

#include <isadiff/plugin.hpp>
#include <vector>

namespace isadiff::planted {

// Faults that need large sizes, for each op from softmax to rnn.
void add_large_size_op_faults(std::vector<plugin::Kernel>& kernels);

}  // namespace isadiff::planted
