// Copies operands of any strides into the forms that tile kernels read.
#pragma once

#include <cstdint>
#include <optional>

#include "core/matrix.hpp"

namespace isadiff::builtin {

// The element type of both packed operands, and how many neighbours along K make one step.
enum class Packing { f32, s16_pairs, u8s8_quads, s8_pairs, s8_quads, s8_octets };

// A packed src row holds this much of K: little enough for a panel of weights to stay in L1.
constexpr int64_t kDepthBytes = 1024;
// The spare cache line keeps rows out of each other's cache sets.
constexpr int64_t kSrcRowBytes = kDepthBytes + 64;
// The most columns of weights that are packed in one go.
constexpr int64_t kMaxPackedColumns = 192;

// Packed weights: [panel][step][column][element], with room for a depth in whole sixteens.
struct Panels {
  void* data;
  int64_t width;  // In columns.
  int64_t panel_bytes;

  template <class Packed, int kGroup>
  Packed* column_start(int64_t column) const {
    return static_cast<Packed*>(data) + column / width * (panel_bytes / sizeof(Packed)) +
           column % width * kGroup;
  }
};

// Both functions fill up the last step with zeros. Columns past the last keep whatever they held,
// as their sums are never stored.
struct Packer {
  int element_bytes;
  int group;  // Elements in a step.
  // Set when the kernel takes bytes of one sign only. Those of the other are moved by 128.
  std::optional<Element> src_bytes;
  std::optional<Element> weights_bytes;
  void (*pack_src)(const Matrix& src, int64_t rows, int64_t depth, void* to);
  void (*pack_weights)(const Matrix& weights, int64_t depth, int64_t columns, const Panels& to);
};

Packer portable_packer(Packing packing);

}  // namespace isadiff::builtin
