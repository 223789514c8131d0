#include "operand.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace isadiff::builtin {
namespace {

template <class Action>
auto with_type(isadiff_dtype dtype, const Action& action) {
  switch (dtype) {
    case ISADIFF_F32:
      return action(float{});
    case ISADIFF_S32:
      return action(int32_t{});
    case ISADIFF_S8:
      return action(int8_t{});
    case ISADIFF_U8:
      return action(uint8_t{});
    default:
      throw plugin::Unsupported("operands must be f32, s32, s8 or u8");
  }
}

template <class T>
T converted(double value) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    // Adding this leaves no bit for a fraction, so the sum rounds as nearbyint would, inline.
    constexpr double kRounder = 0x1.8p52;
    if (std::isnan(value)) return 0;
    value = std::clamp<double>(value, Limits::min(), Limits::max()) + kRounder - kRounder;
  }
  return static_cast<T>(value);
}

}  // namespace

bool advance(Index& index, const int64_t* dims, int first, int last) {
  for (int dim = last - 1; dim >= first; --dim) {
    if (++index[dim] < dims[dim]) return true;
    index[dim] = 0;
  }
  return false;
}

bool is_empty(const isadiff_tensor& tensor) {
  return std::count(tensor.dims, tensor.dims + tensor.rank, 0) > 0;
}

Element element_of(isadiff_dtype dtype) {
  if (dtype == ISADIFF_F32) return Element::f32;
  return dtype == ISADIFF_S8 ? Element::s8 : Element::u8;
}

Operand::Operand(const isadiff_tensor* tensor) : tensor_(tensor) {
  for (int dim = 0; tensor && dim < tensor->rank; ++dim) {
    strides_[dim] = tensor->dims[dim] == 1 ? 0 : tensor->strides[dim];
  }
}

void* Operand::at(const Index& index) const {
  int64_t offset = 0;
  for (int dim = 0; dim < tensor_->rank; ++dim) offset += index[dim] * strides_[dim];
  return with_type(dtype(),
                   [&]<class T>(T) -> void* { return static_cast<T*>(tensor_->data) + offset; });
}

Operand Operand::with_dims_swapped(int first, int second) const {
  Operand swapped = *this;
  std::swap(swapped.strides_[first], swapped.strides_[second]);
  return swapped;
}

Matrix Operand::matrix(const Index& index, int row_dim, int column_dim) const {
  return {element_of(dtype()), at(index), strides_[row_dim], strides_[column_dim]};
}

ZeroPoints Operand::zero_points(const Index& index, int dim) const {
  return {tensor_ ? static_cast<const int32_t*>(at(index)) : nullptr, strides_[dim]};
}

template <class Value>
void Operand::read(const Index& index, int dim, int64_t count, Value* values) const {
  const int64_t stride = strides_[dim];
  with_type(dtype(), [&]<class T>(T) {
    const T* from = static_cast<const T*>(at(index));
    for (int64_t i = 0; i < count; ++i) values[i] = static_cast<Value>(from[i * stride]);
  });
}

template <class Value>
void Operand::write(const Index& index, int dim, int64_t count, const Value* values) const {
  const int64_t stride = strides_[dim];
  with_type(dtype(), [&]<class T>(T) {
    T* to = static_cast<T*>(at(index));
    for (int64_t i = 0; i < count; ++i) to[i * stride] = converted<T>(values[i]);
  });
}

template void Operand::read(const Index&, int, int64_t, float*) const;
template void Operand::read(const Index&, int, int64_t, double*) const;
template void Operand::write(const Index&, int, int64_t, const float*) const;
template void Operand::write(const Index&, int, int64_t, const double*) const;

}  // namespace isadiff::builtin
