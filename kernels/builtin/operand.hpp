// Reads and writes lines of a tensor of any type and strides.
#pragma once

#include <array>
#include <cstdint>
#include <isadiff/plugin.hpp>

#include "core/multiply.hpp"

namespace isadiff::builtin {

using Index = std::array<int64_t, ISADIFF_MAX_RANK>;

// Steps `index` to the next place in dims [first, last) of `dims`. False after the last place.
bool advance(Index& index, const int64_t* dims, int first, int last);

bool is_empty(const isadiff_tensor& tensor);
Element element_of(isadiff_dtype dtype);

// A tensor that may be absent. Its dims of size 1 broadcast.
class Operand {
 public:
  explicit Operand(const isadiff_tensor* tensor);

  explicit operator bool() const { return tensor_ != nullptr; }
  isadiff_dtype dtype() const { return tensor_->dtype; }
  int64_t stride(int dim) const { return strides_[dim]; }
  void* at(const Index& index) const;

  Operand with_dims_swapped(int first, int second) const;
  Matrix matrix(const Index& index, int row_dim, int column_dim) const;
  ZeroPoints zero_points(const Index& index, int dim) const;

  // Value is float or double. Writing rounds to nearest even; integers saturate, and NaN is 0.
  template <class Value>
  void read(const Index& index, int dim, int64_t count, Value* values) const;
  template <class Value>
  void write(const Index& index, int dim, int64_t count, const Value* values) const;

 private:
  const isadiff_tensor* tensor_;
  Index strides_{};
};

}  // namespace isadiff::builtin
