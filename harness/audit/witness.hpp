#pragma once

#include "cases/case.hpp"
#include "harness/audit/risk.hpp"

namespace isadiff {

// For a layer that is not safe: the filter of its worst output, with the input that harms it most.
Case witness_of(const Layer& layer, const Risk& risk);

// A case of the layer's kind with these weights, whose src has `src_dims` and no data yet. The
// library picks all layouts.
Case layer_case(const Layer& layer, DType activations, const Dims& src_dims);

}  // namespace isadiff
