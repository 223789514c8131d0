// The vector passes from which softmax, eltwise and reorder are built. Every tier gives the same
// bits: none fuses a multiply and an add, and all reduce into the same kLaneBlock partial results.
#pragma once

#include <cstdint>
#include <functional>

#include "x86/isa.hpp"

namespace isadiff::builtin {

constexpr int64_t kLaneBlock = 16;

enum class Pass {
  // values = pass(values)
  relu,
  exp,
  round_to_s8,  // To nearest even, saturating. The result is still a float.
  round_to_u8,
  // values = pass(values, operand)
  add,
  subtract,
  multiply,
  divide,
  // operand[i] = the reduction of values[i], values[i + kLaneBlock]...
  maximum,
  sum,
};

// Both arrays hold `blocks` times kLaneBlock floats, and are aligned to one block.
using LaneKernels = std::function<void(Pass pass, float* values, float* operand, int64_t blocks)>;

LaneKernels jit_lane_kernels(const Isa& isa);

}  // namespace isadiff::builtin
