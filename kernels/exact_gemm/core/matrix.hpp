#pragma once

#include <cstddef>
#include <cstdint>

namespace isadiff::builtin {

enum class Element { f32, s8, u8 };

struct Matrix {
  Element element;
  const void* data;
  int64_t row_stride;  // In elements.
  int64_t column_stride;

  Matrix from(int64_t row, int64_t column) const {
    const int64_t size = element == Element::f32 ? 4 : 1;
    const int64_t offset = (row * row_stride + column * column_stride) * size;
    return {element, static_cast<const std::byte*>(data) + offset, row_stride, column_stride};
  }
  Matrix transposed() const { return {element, data, column_stride, row_stride}; }
};

// Calls `action` with the data of a matrix of bytes, as a pointer of the right sign.
template <class Action>
void with_bytes(const Matrix& matrix, const Action& action) {
  matrix.element == Element::s8 ? action(static_cast<const int8_t*>(matrix.data))
                                : action(static_cast<const uint8_t*>(matrix.data));
}

constexpr int64_t divide_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
constexpr int64_t round_up(int64_t value, int64_t unit) { return divide_up(value, unit) * unit; }

}  // namespace isadiff::builtin
