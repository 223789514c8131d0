#pragma once

#include <span>
#include <string_view>

#include "cases/case.hpp"

// The one list of ops. Each has a file in cases/ops, reference/ops and generators/ops.
#define ISADIFF_OPS(X) X(gemm) X(conv) X(softmax) X(eltwise) X(reorder) X(pool) X(layernorm) X(rnn)

namespace isadiff {

#define ISADIFF_DECLARE(name) const Op& name##_op();
ISADIFF_OPS(ISADIFF_DECLARE)
#undef ISADIFF_DECLARE

std::span<const Op* const> all_ops();
const Op& find_op(std::string_view name);

// Its place in all_ops(), for tables built from ISADIFF_OPS.
size_t index_of(const Op& op);

}  // namespace isadiff
