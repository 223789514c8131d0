// A view of a tensor with five dims, whose fields a fault may falsify.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <isadiff/plugin.h>

namespace isadiff::planted {

using Index = std::array<int64_t, 5>;

struct Operand {
  Operand() = default;
  // Dims of size 1 are inserted after the first `leading` ones. `tensor` may be null.
  Operand(const isadiff_tensor* tensor, int leading);

  explicit operator bool() const { return data != nullptr; }
  int64_t count() const;
  // The address modulo `alignment`.
  int64_t misalignment(size_t alignment) const {
    return reinterpret_cast<uintptr_t>(data) % alignment;
  }

  int64_t offset(const Index& at) const {
    int64_t sum = block == 1 ? at[1] * strides[1] : at[1] % block + at[1] / block * strides[1];
    for (const int dim : {0, 2, 3, 4}) sum += at[dim] * strides[dim];
    return sum;
  }
  double get(const Index& at, double if_absent = 0) const {
    return data ? load(offset(at)) : if_absent;
  }

  // These two always reach memory, so they also stand for a kernel's stray accesses.
  double load(int64_t offset) const;
  // Integers saturate.
  void store(int64_t offset, double value) const;

  void* data = nullptr;
  isadiff_dtype dtype = ISADIFF_F32;
  Index dims{};
  Index strides{};    // 0 along a dim of size 1, which so broadcasts.
  int32_t block = 1;  // Of dim 1.
};

// Steps `at` to the next place in dims [first, last). False, and back at 0, after the last place.
bool advance(Index& at, const Index& dims, int first, int last);

}  // namespace isadiff::planted
