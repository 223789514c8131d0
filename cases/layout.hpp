// Where a tensor's elements lie in memory. A layout names no sizes, so it survives shrinking.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace isadiff {

using Dims = std::vector<int64_t>;

inline constexpr size_t max_rank = 12;
inline constexpr size_t max_blocks = 6;

int64_t element_count(const Dims& dims);

// The index along each dim of the element at `flat` in row-major order.
Dims unflatten(int64_t flat, const Dims& dims);

struct Block {
  int dim = 0;
  int size = 1;
  bool operator==(const Block&) const = default;
};

// Default-constructed, it is dense row-major for any rank.
struct Layout {
  std::vector<int> order;     // Dims, outermost first; empty when they are in their own order.
  std::vector<Block> blocks;  // Inner blocks, outermost first. Blocked dims are padded with zeros.
  Dims stride_padding;        // Elements added to the stride of each dim; empty when none are.
  bool any = false;           // The library may copy the tensor to a layout of its choice.

  bool operator==(const Layout&) const = default;

  // Empties `order` and `stride_padding` where they say nothing, so that equal layouts compare so.
  void normalize();
};

// Tags are oneDNN's: "acdb", "aBcd8b", "axb" with x for the remaining dims, or "any".
Layout parse_layout(std::string_view tag, size_t rank);
bool tag_fits(std::string_view tag, size_t rank);
std::string tag_of(const Layout& layout, size_t rank);

// Refuses strides that overlap or interleave.
Layout layout_from_strides(const Dims& dims, const Dims& strides);

// Where a layout puts the elements of a tensor of given dims.
class Geometry {
 public:
  Geometry(Dims dims, const Layout& layout);

  // In elements; along a blocked dim, from block to block.
  const Dims& strides() const { return strides_; }
  // Elements from the first to the last, with gaps and block padding.
  int64_t span() const { return span_; }
  bool is_row_major() const { return row_major_; }

  // Copy between row-major `dense` and its `image`, leaving gaps and block padding alone.
  void scatter(const std::byte* dense, std::byte* image, size_t element_size) const;
  void gather(const std::byte* image, std::byte* dense, size_t element_size) const;

 private:
  std::vector<Dims> offsets_by_dim() const;

  Dims dims_;
  std::vector<Block> blocks_;
  Dims strides_;
  int64_t span_ = 0;
  bool row_major_ = true;
};

}  // namespace isadiff
