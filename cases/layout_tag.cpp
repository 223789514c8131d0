// Layouts to and from the ways in which people write them.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>

#include "cases/input_error.hpp"
#include "cases/layout.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

constexpr int max_block_size = 1024;

std::vector<int> parse_order(const std::string& letters, int rank) {
  std::vector<int> order;
  for (const char letter : letters) {
    if (letter != 'x') {
      order.push_back(letter - 'a');
      continue;
    }
    for (int dim = 0; dim < rank; ++dim) {
      if (!letters.contains('a' + dim)) order.push_back(dim);
    }
  }
  std::vector<int> all(rank);
  std::ranges::iota(all, 0);
  if (!std::is_permutation(order.begin(), order.end(), all.begin(), all.end())) {
    refuse("it must name each of {} dims once, as a, b, c...", rank);
  }
  return order;
}

std::vector<Block> parse_blocks(std::string_view text, int rank) {
  std::vector<Block> blocks;
  const char* end = text.data() + text.size();
  for (const char* at = text.data(); at != end; ++at) {
    Block block{.size = 0};
    at = std::from_chars(at, end, block.size).ptr;
    block.dim = at == end ? -1 : *at - 'a';
    if (block.dim < 0 || block.dim >= rank || block.size < 1 || block.size > max_block_size) {
      refuse("a block is a size up to {} and then a dim, as in 8b", max_block_size);
    }
    blocks.push_back(block);
  }
  if (blocks.size() > max_blocks) refuse("over the limit of {} blocks", max_blocks);
  return blocks;
}

}  // namespace

Layout parse_layout(std::string_view tag, size_t rank) {
  const std::string lower = lowercase(tag);
  Layout layout;
  layout.any = lower == "any";
  if (layout.any) return layout;
  const size_t digit = std::min(lower.find_first_of("0123456789"), lower.size());
  within(fmt::format("layout '{:.60}'", tag), [&] {
    layout.order = parse_order(lower.substr(0, digit), rank);
    layout.blocks = parse_blocks(lower.substr(digit), rank);
  });
  layout.normalize();
  return layout;
}

bool tag_fits(std::string_view tag, size_t rank) {
  if (tag == "any") return true;
  const size_t letters = std::min(tag.find_first_of("0123456789"), tag.size());
  return tag.contains('x') ? letters <= rank + 1 : letters == rank;
}

std::string tag_of(const Layout& layout, size_t rank) {
  if (layout.any) return "any";
  std::string tag;
  for (size_t position = 0; position < rank; ++position) {
    const int dim = layout.order.empty() ? position : layout.order[position];
    const bool blocked = std::any_of(layout.blocks.begin(), layout.blocks.end(),
                                     [&](Block block) { return block.dim == dim; });
    tag += static_cast<char>((blocked ? 'A' : 'a') + dim);
  }
  for (const Block block : layout.blocks) tag += fmt::format("{}{:c}", block.size, 'a' + block.dim);
  return tag;
}

Layout layout_from_strides(const Dims& dims, const Dims& strides) {
  if (strides.size() != dims.size()) refuse("{} strides for {} dims", strides.size(), dims.size());
  Layout layout;
  layout.order.resize(dims.size());
  std::ranges::iota(layout.order, 0);
  std::stable_sort(layout.order.begin(), layout.order.end(), [&](int a, int b) {
    return std::pair(strides[a], dims[a] > 1) > std::pair(strides[b], dims[b] > 1);
  });
  layout.stride_padding.resize(dims.size());
  int64_t dense = 1;
  for (auto dim = layout.order.rbegin(); dim != layout.order.rend(); ++dim) {
    if (dims[*dim] <= 1) continue;  // Its stride moves no element.
    layout.stride_padding[*dim] = strides[*dim] - std::min(dense, strides[*dim]);
    if (strides[*dim] < dense || __builtin_mul_overflow(strides[*dim], dims[*dim], &dense)) {
      refuse("strides {} overlap for dims {}", join(strides, "x"), join(dims, "x"));
    }
  }
  layout.normalize();
  return layout;
}

}  // namespace isadiff
