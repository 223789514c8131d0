// One call of a problem, as the plugin sees it.
#pragma once

#include <vector>

#include "isadiff/plugin.h"
#include "wire.hpp"

namespace isadiff::worker {

// Kept from call to call, so that its vectors are allocated once.
struct DecodedCall {
  // Fills in all but the tensors' addresses and the services. Strings point into the reader's
  // bytes.
  void read(wire::Reader& reader);

  isadiff_call call{};
  std::vector<wire::Operand> operands;
  std::vector<isadiff_tensor> tensors;
  std::vector<isadiff_param> params;
  std::vector<isadiff_post_op> post_ops;
};

}  // namespace isadiff::worker
