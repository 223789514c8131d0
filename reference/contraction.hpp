#pragma once

#include "reference/lowering.hpp"
#include "reference/model.hpp"

namespace isadiff {

// dst = alpha * scales * (src x weights) + bias + beta * dst, and on through Output.
//
// The bound is 0 where the data is so coarse that every order of summation is exact. Otherwise it
// is (roundings) * (unit roundoff) * (sum of the absolute values of all terms), which holds for
// every order, with or without fused multiply-add. Products that are zero add no rounding.
Expected contract(const Case& c, const Lowering& lowering, const Model& model, SumsCache* cache);

}  // namespace isadiff
