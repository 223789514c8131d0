#include "reference/product_core.hpp"

#include <algorithm>
#include <cstring>

#include "cases/vectorized.hpp"

namespace isadiff {
namespace {

constexpr int64_t depth_block = 256;
constexpr int64_t row_block = 192;  // So many rows of one depth block stay in the second cache.
// Panels are packed this many at a time, so that a wide matrix is read in runs that prefetch well.
constexpr int64_t panel_group = 8;

// A tile is `rows` by two vectors, held in registers.
template <class T>
struct Tile {
  typedef T Vector __attribute__((vector_size(32)));  // NOLINT(modernize-use-using): gcc needs it
  static constexpr int64_t lanes = 32 / sizeof(T);
  static constexpr int64_t width = 2 * lanes;
  using Panel = Vector[depth_block][2];
};

// How a tile takes in the next `depths` steps of the depth.
struct MultiplyAdd {
  static constexpr int depths = 1;
  static constexpr int rows = 6;
  template <class T, class Vector>
  static void step(Vector& sum, const T (&a)[1], const Vector (*b)[2], int half) {
    sum += a[0] * b[0][half];
  }
};

template <bool Wraps>
struct PairLoss {
  static constexpr int depths = 2;
  static constexpr int rows = 4;
  template <class T, class Vector>
  static void step(Vector& sum, const T (&a)[2], const Vector (*b)[2], int half) {
    const Vector pair = a[0] * b[0][half] + a[1] * b[1][half];
    const Vector top = Vector{} + 32767;
    const Vector bottom = Vector{} - 32768;
    if constexpr (Wraps) {
      sum += pair > top ? 2 * bottom : (pair < bottom ? -2 * bottom : Vector{});
    } else {
      const Vector capped = pair < top ? pair : top;
      sum += (capped > bottom ? capped : bottom) - pair;
    }
  }
};

// Fills as many panels as `columns` needs.
template <class T>
void pack(const T* elements, std::span<const int64_t> depth, std::span<const int64_t> columns,
          typename Tile<T>::Panel* panels) {
  constexpr size_t width = Tile<T>::width;
  while (!columns.empty()) {
    size_t adjacent = 1;
    while (adjacent < columns.size() && columns[adjacent] == columns[adjacent - 1] + 1) ++adjacent;
    // Adjacent columns are copied, whole panels of them together. Others are gathered into one.
    const size_t whole = adjacent / width;
    const size_t taken = whole > 0 ? whole * width : std::min(width, columns.size());
    for (size_t k = 0; k < depth.size(); ++k) {
      const T* row = elements + depth[k];
      for (size_t p = 0; p < whole; ++p)
        std::memcpy(panels[p][k], row + columns[p * width], sizeof panels[p][k]);
      if (whole > 0) continue;
      T* packed = reinterpret_cast<T*>(panels[0][k]);
      std::memset(packed, 0, sizeof panels[0][k]);
      for (size_t j = 0; j < taken; ++j) packed[j] = row[columns[j]];
    }
    panels += std::max<size_t>(whole, 1);
    columns = columns.subspan(taken);
  }
}

template <class Step, int Rows, class T>
void add_tile(const T* elements, const int64_t* rows, std::span<const int64_t> depth,
              const typename Tile<T>::Panel& panel, int64_t width, double* sums, int64_t stride) {
  typename Tile<T>::Vector tile[Rows][2] = {};
  const T* starts[Rows];
  for (int i = 0; i < Rows; ++i) starts[i] = elements + rows[i];
  for (size_t k = 0; k < depth.size(); k += Step::depths) {
#pragma GCC unroll 6
    for (int i = 0; i < Rows; ++i) {
      T a[Step::depths];
      for (int d = 0; d < Step::depths; ++d) a[d] = starts[i][depth[k + d]];
      Step::step(tile[i][0], a, &panel[k], 0);
      Step::step(tile[i][1], a, &panel[k], 1);
    }
  }
#pragma GCC unroll 6
  for (int i = 0; i < Rows; ++i) {
    const typename Tile<T>::Vector halves[2] = {tile[i][0], tile[i][1]};
    T row[Tile<T>::width];
    std::memcpy(row, halves, sizeof row);
    if (width == Tile<T>::width) {
      for (int64_t j = 0; j < Tile<T>::width; ++j) sums[i * stride + j] += row[j];
    } else {
#pragma GCC unroll 1
      for (int64_t j = 0; j < width; ++j) sums[i * stride + j] += row[j];
    }
  }
}

template <class Step, class T>
void add_one_product(const T* left, const FactorIndex& rows, const T* right,
                     const FactorIndex& columns, double* sums) {
  const auto m = static_cast<int64_t>(rows.outer.size());
  const auto n = static_cast<int64_t>(columns.outer.size());
  const auto k = static_cast<int64_t>(rows.depth.size());
  typename Tile<T>::Panel panels[panel_group];
  for (int64_t first_row = 0; first_row < m; first_row += row_block) {
    const int64_t last_row = std::min(m, first_row + row_block);
    for (int64_t d = 0; d < k; d += depth_block) {
      const size_t depths = std::min(depth_block, k - d);
      const std::span left_depth(&rows.depth[d], depths);
      for (int64_t j = 0; j < n; j += Tile<T>::width) {
        const int64_t width = std::min(Tile<T>::width, n - j);
        const int64_t place = j / Tile<T>::width % panel_group;
        if (place == 0) {
          pack(right, std::span(&columns.depth[d], depths),
               std::span(&columns.outer[j], std::min(panel_group * Tile<T>::width, n - j)), panels);
        }
        const auto& panel = panels[place];
        int64_t i = first_row;
        for (; i + Step::rows <= last_row; i += Step::rows) {
          add_tile<Step, Step::rows>(left, &rows.outer[i], left_depth, panel, width,
                                     sums + i * n + j, n);
        }
        for (; i + 2 <= last_row; i += 2) {
          add_tile<Step, 2>(left, &rows.outer[i], left_depth, panel, width, sums + i * n + j, n);
        }
        if (i < last_row) {
          add_tile<Step, 1>(left, &rows.outer[i], left_depth, panel, width, sums + i * n + j, n);
        }
      }
    }
  }
}

template <class Step, class T>
void add_series(Factor<T> rows, Factor<T> columns, std::span<double> sums) {
  const size_t outputs = rows.index.outer.size() * columns.index.outer.size();
  if (sums.empty() || rows.index.depth.empty()) return;
  vectorized([&] {
    for (size_t product = 0; product < rows.index.bases.size(); ++product) {
      add_one_product<Step>(rows.elements + rows.index.bases[product], rows.index,
                            columns.elements + columns.index.bases[product], columns.index,
                            &sums[product * outputs]);
    }
  });
}

}  // namespace

void add_products(Factor<float> rows, Factor<float> columns, std::span<double> sums) {
  add_series<MultiplyAdd>(rows, columns, sums);
}

void add_products(Factor<double> rows, Factor<double> columns, std::span<double> sums) {
  add_series<MultiplyAdd>(rows, columns, sums);
}

void add_pair_losses(PairSum pair_sum, Factor<float> rows, Factor<float> columns,
                     std::span<double> sums) {
  if (pair_sum == PairSum::saturates) add_series<PairLoss<false>>(rows, columns, sums);
  if (pair_sum == PairSum::wraps) add_series<PairLoss<true>>(rows, columns, sums);
}

}  // namespace isadiff
