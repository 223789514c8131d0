#include "plain/operand.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace isadiff::planted {
namespace {

template <class Action>
auto with_elements(const Operand& operand, const Action& action) {
  switch (operand.dtype) {
    case ISADIFF_S32:
      return action(static_cast<volatile int32_t*>(operand.data));
    case ISADIFF_S8:
      return action(static_cast<volatile int8_t*>(operand.data));
    case ISADIFF_U8:
      return action(static_cast<volatile uint8_t*>(operand.data));
    default:
      return action(static_cast<volatile float*>(operand.data));
  }
}

}  // namespace

Operand::Operand(const isadiff_tensor* tensor, int leading) {
  if (!tensor) return;
  data = tensor->data;
  dtype = tensor->dtype;
  block = tensor->block_count > 0 ? tensor->blocks[0].size : 1;
  dims.fill(1);
  for (int dim = 0; dim < tensor->rank; ++dim) {
    const size_t place = dim < leading ? dim : dim + dims.size() - tensor->rank;
    dims[place] = tensor->dims[dim];
    strides[place] = tensor->dims[dim] == 1 ? 0 : tensor->strides[dim];
  }
}

int64_t Operand::count() const {
  return std::reduce(dims.begin(), dims.end(), int64_t{1}, std::multiplies());
}

double Operand::load(int64_t offset) const {
  return with_elements(*this, [=](auto* elements) -> double { return elements[offset]; });
}

void Operand::store(int64_t offset, double value) const {
  with_elements(*this, [=]<class T>(volatile T* elements) {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::is_integer) {
      elements[offset] =
          std::isnan(value) ? 0 : std::clamp<double>(value, Limits::min(), Limits::max());
    } else {
      elements[offset] = value;
    }
  });
}

bool advance(Index& at, const Index& dims, int first, int last) {
  for (int dim = last - 1; dim >= first; --dim) {
    if (++at[dim] < dims[dim]) return true;
    at[dim] = 0;
  }
  return false;
}

}  // namespace isadiff::planted
