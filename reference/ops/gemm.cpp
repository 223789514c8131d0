#include "reference/ops.hpp"

namespace isadiff {
namespace {

Dims batch_offsets(const Dims& batch, const Tensor& factor) {
  Dims steps = Geometry(factor.dims, {}).strides();
  for (size_t dim = 0; dim < batch.size(); ++dim) steps[dim] *= factor.dims[dim] == 1 ? 0 : 1;
  return grid_offsets(batch, steps);
}

Lowering lower_gemm(const Case& c) {
  const Dims batch = c.sizes("batch");
  const int64_t n = c.size("n");
  const int64_t k = c.size("k");
  return {.src = {batch_offsets(batch, c.tensor("src")), grid_offsets({c.size("m")}, {k}),
                  grid_offsets({k}, {1})},
          .weights = {batch_offsets(batch, c.tensor("weights")), grid_offsets({n}, {1}),
                      grid_offsets({k}, {n})},
          .channels = k,
          .alpha = c.real("alpha"),
          .beta = c.real("beta")};
}

}  // namespace

OpReference gemm_reference() { return {.lower = lower_gemm}; }

}  // namespace isadiff
