// Each fault is named for the verdict that it must get: "memory.gemm_reads_past_bias".
#pragma once

#include "plain/conv.hpp"
#include "plain/gemm.hpp"

namespace isadiff::planted {

using Kernels = std::vector<plugin::Kernel>;

void add_gemm_value_faults(Kernels& kernels);
void add_gemm_process_faults(Kernels& kernels);
void add_conv_faults(Kernels& kernels);
void add_int8_faults(Kernels& kernels);
void add_large_size_faults(Kernels& kernels);

// The load of a whole vector that starts at `at`.
inline void load_vector(const Operand& operand, const Index& at, int64_t lanes) {
  for (int64_t lane = 0; lane < lanes; ++lane) operand.load(operand.offset(at) + lane);
}

inline Index last_of(const Operand& operand) {
  Index at = operand.dims;
  for (int64_t& index : at) --index;
  return at;
}

// The start of the last vector along `dim`, in the last line of `operand`.
inline Index last_vector(const Operand& operand, int dim, int64_t lanes) {
  Index at = last_of(operand);
  at[dim] -= at[dim] % lanes;
  return at;
}

// Makes a problem leave the outputs for which `where` holds as they were.
template <class Where>
void skip_outputs(Problem& problem, Where where) {
  problem.on_output = [=](Output& output) { output.stored = !where(output.at); };
}

}  // namespace isadiff::planted
