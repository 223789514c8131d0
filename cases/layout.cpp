#include "cases/layout.hpp"

#include <algorithm>
#include <cstring>

#include "cases/input_error.hpp"

namespace isadiff {
namespace {

// Calls copy(dense index, image index, count) for runs that are contiguous on both sides.
template <class Copy>
void for_each_run(const std::vector<Dims>& offsets, const Copy& copy) {
  const Dims& columns = offsets.back();
  const auto width = static_cast<int64_t>(columns.size());
  const bool contiguous = columns.back() == width - 1;
  std::vector<size_t> index(offsets.size() - 1);
  for (int64_t dense = 0;; dense += width) {
    int64_t row = 0;
    for (size_t dim = 0; dim < index.size(); ++dim) row += offsets[dim][index[dim]];
    if (contiguous) {
      copy(dense, row, width);
    } else {
      for (int64_t column = 0; column < width; ++column) {
        copy(dense + column, row + columns[column], 1);
      }
    }
    size_t dim = index.size();
    while (dim > 0 && ++index[dim - 1] == offsets[dim - 1].size()) index[--dim] = 0;
    if (dim == 0) return;
  }
}

// Makes the element size a constant, so that single elements move without a call.
template <class Visitor>
void visit_size(size_t element_size, const Visitor& visit) {
  if (element_size == 1) return visit(std::integral_constant<size_t, 1>{});
  if (element_size == 2) return visit(std::integral_constant<size_t, 2>{});
  if (element_size == 4) return visit(std::integral_constant<size_t, 4>{});
  visit(std::integral_constant<size_t, 8>{});
}

int64_t checked_product(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > int64_t{1} << 56) {
    refuse("the tensor is far too large");
  }
  return product;
}

}  // namespace

int64_t element_count(const Dims& dims) {
  int64_t count = 1;
  for (const int64_t dim : dims) count = checked_product(count, dim);
  return count;
}

Dims unflatten(int64_t flat, const Dims& dims) {
  Dims index(dims.size());
  for (size_t dim = dims.size(); dim-- > 0; flat /= dims[dim]) index[dim] = flat % dims[dim];
  return index;
}

void Layout::normalize() {
  if (std::is_sorted(order.begin(), order.end())) order.clear();
  if (std::all_of(stride_padding.begin(), stride_padding.end(), [](int64_t n) { return n == 0; })) {
    stride_padding.clear();
  }
}

Geometry::Geometry(Dims dims, const Layout& layout)
    : dims_(std::move(dims)), blocks_(layout.blocks), strides_(dims_.size()) {
  int64_t stride = 1;
  for (const Block block : blocks_) stride = checked_product(stride, block.size);
  span_ = stride;
  for (size_t position = dims_.size(); position-- > 0;) {
    const size_t dim = layout.order.empty() ? position : layout.order[position];
    int64_t steps = std::max<int64_t>(dims_[dim], 1);
    for (const Block block : blocks_) {
      if (block.dim == static_cast<int>(dim)) steps = (steps + block.size - 1) / block.size;
    }
    strides_[dim] = stride + (layout.stride_padding.empty() ? 0 : layout.stride_padding[dim]);
    stride = checked_product(strides_[dim], steps);
    span_ += stride - strides_[dim];
  }
  int64_t dense = 1;
  row_major_ = blocks_.empty();
  for (size_t dim = dims_.size(); dim-- > 0; dense *= dims_[dim]) {
    row_major_ &= dims_[dim] == 1 || strides_[dim] == dense;
  }
  if (dense == 0) span_ = 0;
}

std::vector<Dims> Geometry::offsets_by_dim() const {
  std::vector<Dims> offsets;
  for (size_t dim = 0; dim < dims_.size(); ++dim) {
    if (dims_[dim] == 1) continue;
    Dims& along = offsets.emplace_back(dims_[dim]);
    for (int64_t index = 0; index < dims_[dim]; ++index) {
      int64_t rest = index;
      int64_t stride = 1;
      for (auto block = blocks_.rbegin(); block != blocks_.rend(); stride *= block++->size) {
        if (block->dim != static_cast<int>(dim)) continue;
        along[index] += rest % block->size * stride;
        rest /= block->size;
      }
      along[index] += rest * strides_[dim];
    }
  }
  if (offsets.empty()) offsets.push_back({0});
  return offsets;
}

void Geometry::scatter(const std::byte* dense, std::byte* image, size_t element_size) const {
  if (span_ == 0) return;
  if (row_major_) return void(std::memcpy(image, dense, span_ * element_size));
  visit_size(element_size, [&](auto size) {
    for_each_run(offsets_by_dim(), [=](int64_t from, int64_t to, int64_t count) {
      std::memcpy(image + to * size, dense + from * size, count * size);
    });
  });
}

void Geometry::gather(const std::byte* image, std::byte* dense, size_t element_size) const {
  if (span_ == 0) return;
  if (row_major_) return void(std::memcpy(dense, image, span_ * element_size));
  visit_size(element_size, [&](auto size) {
    for_each_run(offsets_by_dim(), [=](int64_t to, int64_t from, int64_t count) {
      std::memcpy(dense + to * size, image + from * size, count * size);
    });
  });
}

}  // namespace isadiff
