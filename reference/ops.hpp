#pragma once

#include "cases/ops.hpp"
#include "reference/lowering.hpp"
#include "reference/model.hpp"

namespace isadiff {

// An op has one or the other.
struct OpReference {
  Expected (*compute)(const Case&, const Model&) = nullptr;
  // For ops whose dst is a contraction of src and weights.
  Lowering (*lower)(const Case&) = nullptr;
};

#define ISADIFF_DECLARE(name) OpReference name##_reference();
ISADIFF_OPS(ISADIFF_DECLARE)
#undef ISADIFF_DECLARE

const OpReference& reference_of(const Op& op);

}  // namespace isadiff
