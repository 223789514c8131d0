#include "reports/export/operand_shapes.hpp"

#include <algorithm>

#include "cases/input_error.hpp"

namespace isadiff::exporting {

int mask_of(const Tensor& side) {
  int mask = 0;
  for (size_t dim = 0; dim < side.dims.size(); ++dim) mask |= (side.dims[dim] != 1) << dim;
  return mask;
}

Dims groups_of(const Tensor& side, const Tensor& parent) {
  for (size_t dim = 0; dim < side.dims.size(); ++dim) {
    const bool can_group = side.dims.size() >= 2 && dim + 2 >= side.dims.size();
    if (!can_group && side.dims[dim] != 1 && side.dims[dim] != parent.dims[dim]) {
      refuse("oneDNN has groups only along the last two of several dims");
    }
  }
  if (side.dims.size() < 2) return {};
  Dims groups;
  for (const int back : {-2, -1}) {
    const int64_t count = side.dims.end()[back];
    groups.push_back(count > 1 ? parent.dims.end()[back] / count : 1);
  }
  return std::ranges::max(groups) > 1 ? groups : Dims{};
}

BlasMatrix blas_matrix(const Tensor& tensor) {
  if (tensor.dims.size() == 2 && tensor.layout.blocks.empty()) {
    const Dims strides = Geometry(tensor.dims, tensor.layout).strides();
    const int64_t rows = std::max<int64_t>(tensor.dims[0], 1);
    const int64_t columns = std::max<int64_t>(tensor.dims[1], 1);
    if (strides[1] == 1 && strides[0] >= columns) return {false, strides[0]};
    if (strides[0] == 1 && strides[1] >= rows) return {true, strides[1]};
    // The stride of a dim of size 1, or of an empty matrix, is never used.
    if (columns == 1 || tensor.count() == 0) return {false, std::max(strides[0], columns)};
    if (rows == 1) return {true, strides[1]};
  }
  refuse("{} is not one matrix with a stride of 1 along its rows or columns", tensor.name);
}

}  // namespace isadiff::exporting
