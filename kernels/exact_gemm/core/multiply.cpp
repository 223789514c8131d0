#include "core/multiply.hpp"

#include <algorithm>
#include <cstring>

#include "core/scratch.hpp"

namespace isadiff::builtin {
namespace {

// A panel of weights lives in L1, a block of src rows in L2, and a block of panels in L3.
constexpr int64_t kBlockRows = 192;
constexpr int64_t kBlockColumns = 3072;

// The size of the fewest equal blocks of at most `limit`, in whole units: no last block is tiny.
int64_t even_block(int64_t size, int64_t limit, int64_t unit) {
  return round_up(divide_up(size, divide_up(size, limit)), unit);
}

// What packing adds to every value of `matrix`.
uint32_t shift_of(const Matrix& matrix, std::optional<Element> packed) {
  if (!packed || packed == matrix.element) return 0;
  return matrix.element == Element::s8 ? 128 : -128;
}

void sum_rows(const Matrix& matrix, int64_t rows, int64_t columns, uint32_t* __restrict sums) {
  std::fill_n(sums, rows, 0);
  with_bytes(matrix, [=](const auto* from) {
    if (matrix.row_stride == 1) {
      for (int64_t column = 0; column < columns; ++column, from += matrix.column_stride) {
        for (int64_t row = 0; row < rows; ++row) sums[row] += from[row];
      }
      return;
    }
    for (int64_t row = 0; row < rows; ++row, from += matrix.row_stride) {
      uint32_t sum = 0;
      for (int64_t column = 0; column < columns; ++column)
        sum += from[column * matrix.column_stride];
      sums[row] = sum;
    }
  });
}

// The kernel summed (a + src_shift)(b + weights_shift), and (a - a_zero)(b - b_zero) is wanted.
// The difference needs only the sums of a and of b along K.
void compensate(const Product& product, uint32_t src_shift, uint32_t weights_shift) {
  if (!src_shift && !weights_shift && !product.src_zero_points.data &&
      !product.weights_zero_points.data) {
    return;
  }
  thread_local Scratch<uint32_t> scratch;
  uint32_t* src_sums = scratch.reserve(product.m + 2 * product.n);
  uint32_t* weights_sums = src_sums + product.m;
  uint32_t* weights_zeros = weights_sums + product.n;
  const bool needs_src = weights_shift || product.weights_zero_points.data;
  const bool needs_weights = src_shift || product.src_zero_points.data;
  sum_rows(product.src, product.m, needs_src ? product.k : 0, src_sums);
  sum_rows(product.weights.transposed(), product.n, needs_weights ? product.k : 0, weights_sums);
  for (int64_t j = 0; j < product.n; ++j) weights_zeros[j] = product.weights_zero_points[j];

  const auto k = static_cast<uint32_t>(product.k);
  for (int64_t i = 0; i < product.m; ++i) {
    uint32_t* sums = static_cast<uint32_t*>(product.sums) + i * product.sums_stride;
    const uint32_t src_zero = product.src_zero_points[i];
    const uint32_t per_weights_zero = src_sums[i] - k * src_zero;
    const uint32_t constant = weights_shift * (src_sums[i] + k * src_shift);
    for (int64_t j = 0; j < product.n; ++j) {
      sums[j] -=
          (src_shift + src_zero) * weights_sums[j] + weights_zeros[j] * per_weights_zero + constant;
    }
  }
}

struct Blocking {
  int64_t rows;
  int64_t depth;
  int64_t columns;
  int64_t packed_columns;  // Packed in one go, just before their first use.
};

Blocking choose_blocking(const TileKernel& kernel, const Product& product) {
  const int64_t depth = kDepthBytes / kernel.packer.element_bytes;
  // Packing should read long runs. Along K one panel has them; across it, only several do.
  const int64_t packed_columns =
      product.weights.row_stride == 1 ? kernel.columns : kMaxPackedColumns;
  const int64_t columns = even_block(product.n, kBlockColumns, kernel.columns);
  return {even_block(product.m, kBlockRows, kernel.rows), even_block(product.k, depth, 16), columns,
          std::min(packed_columns, columns)};
}

void multiply_blocks(const TileKernel& kernel, const Product& product) {
  const Packer& packer = kernel.packer;
  const Blocking block = choose_blocking(kernel, product);
  const int64_t width = kernel.columns;
  const int64_t panel_bytes = block.depth * width * packer.element_bytes + 64;
  const bool keeps_panels = product.m > block.rows;
  const int64_t panel_count = (keeps_panels ? block.columns : block.packed_columns) / width;

  // Floats have their own, because stale integers in unused lanes would be slow denormals.
  thread_local Scratch<std::byte> scratch[2];
  std::byte* rows = scratch[product.src.element == Element::f32].reserve(block.rows * kSrcRowBytes +
                                                                         panel_count * panel_bytes);
  std::byte* panels = rows + block.rows * kSrcRowBytes;

  const auto multiply_block = [&](int64_t row, int64_t first_column, int64_t k) {
    const int64_t depth = std::min(block.depth, product.k - k);
    const int64_t end = std::min(first_column + block.columns, product.n);
    Strip strip{};
    strip.src = rows;
    strip.sums_stride = product.sums_stride;
    strip.rows = std::min(block.rows, product.m - row);
    strip.steps = divide_up(depth, packer.group);
    strip.accumulate = k > 0;
    packer.pack_src(product.src.from(row, k), strip.rows, depth, rows);

    uint32_t* sums = static_cast<uint32_t*>(product.sums) + row * product.sums_stride;
    int64_t column = first_column;
    if (kernel.run_unpacked && !keeps_panels) {
      strip.sums = sums + column;
      strip.columns = end - column;
      column += kernel.run_unpacked(strip, product.weights.from(k, column), depth);
    }
    int64_t packed_end = row == 0 ? column : end;
    for (std::byte* panel = panels; column < end; column += width, panel += panel_bytes) {
      if (column == packed_end) {
        if (!keeps_panels) panel = panels;
        packed_end = std::min(column + block.packed_columns, end);
        packer.pack_weights(product.weights.from(k, column), depth, packed_end - column,
                            {panel, width, panel_bytes});
      }
      strip.weights = panel;
      strip.sums = sums + column;
      strip.columns = std::min(width, end - column);
      kernel.run(strip);
    }
  };
  for (int64_t column = 0; column < product.n; column += block.columns) {
    for (int64_t k = 0; k < product.k; k += block.depth) {
      for (int64_t row = 0; row < product.m; row += block.rows) multiply_block(row, column, k);
    }
  }
  compensate(product, shift_of(product.src, packer.src_bytes),
             shift_of(product.weights, packer.weights_bytes));
}

// A few columns would leave most lanes idle, so the long side goes along the vectors instead.
void multiply_transposed(const TileKernel& kernel, const Product& product) {
  thread_local Scratch<uint32_t> scratch;
  uint32_t* sums = scratch.reserve(product.m * product.n);
  multiply_blocks(kernel, {product.n, product.m, product.k, product.weights.transposed(),
                           product.src.transposed(), sums, product.m, product.weights_zero_points,
                           product.src_zero_points});
  for (int64_t i = 0; i < product.m; ++i) {
    for (int64_t j = 0; j < product.n; ++j) {
      static_cast<uint32_t*>(product.sums)[i * product.sums_stride + j] = sums[j * product.m + i];
    }
  }
}

}  // namespace

void multiply(const TileKernel& kernel, const Product& product) {
  if (product.m == 0 || product.n == 0) return;
  if (product.k == 0) {
    for (int64_t i = 0; i < product.m; ++i) {
      std::memset(static_cast<uint32_t*>(product.sums) + i * product.sums_stride, 0,
                  product.n * sizeof(uint32_t));
    }
    return;
  }
  // Byte kernels may saturate, and then it matters which operand is which.
  const bool is_symmetric = !kernel.packer.src_bytes;
  if (is_symmetric && product.n < 8 && product.m >= 64) {
    multiply_transposed(kernel, product);
  } else {
    multiply_blocks(kernel, product);
  }
}

}  // namespace isadiff::builtin
