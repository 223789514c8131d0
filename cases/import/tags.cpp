#include "cases/import/tags.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "cases/import/descriptor.hpp"

namespace isadiff::dnnl {
namespace {

bool is_letter(char letter) { return letter >= 'a' && letter <= 'z'; }

// "nhwc" becomes "acdb": the letters that are used are numbered in the order of their alphabet.
std::string with_plain_letters(std::string tag) {
  if (tag.find_first_of("no") == std::string::npos) return tag;
  for (std::string alphabet : {"ncdhw", "goidhw", "tnc", "ldnc", "ldigo"}) {
    std::erase_if(alphabet, [&](char letter) { return !tag.contains(letter); });
    if (tag.find_first_not_of(alphabet + "0123456789") != std::string::npos) continue;
    for (char& letter : tag) letter = is_letter(letter) ? 'a' + alphabet.find(letter) : letter;
    break;
  }
  return tag;
}

// A tag with an x serves every rank, so it may name dims that there are not.
std::string without_missing_dims(std::string_view tag, size_t rank) {
  std::string kept;
  for (const char letter : tag) {
    if (!is_letter(letter) || letter == 'x' || static_cast<size_t>(letter - 'a') < rank) {
      kept += letter;
    } else {
      kept.erase(kept.find_last_not_of("0123456789") + 1);
    }
  }
  return kept;
}

std::vector<int> full_order(const Layout& layout, size_t rank) {
  std::vector<int> order(rank);
  std::ranges::iota(order, 0);
  return layout.order.empty() ? order : layout.order;
}

int64_t block_size(const Layout& layout, int dim) {
  int64_t size = 1;
  for (const Block block : layout.blocks) size *= block.dim == dim ? block.size : 1;
  return size;
}

// Strides say it all for a layout without blocks.
bool merge_strided(size_t dim, const Dims& dims, const Dims& merged, Layout& layout) {
  Dims strides = Geometry(dims, layout).strides();
  if (dims[dim] > 1 && dims[dim + 1] > 1 && strides[dim] != strides[dim + 1] * dims[dim + 1]) {
    return false;
  }
  strides.erase(strides.begin() + dim + (dims[dim + 1] == 1));
  layout = layout_from_strides(merged, strides);
  return true;
}

bool merge_dense(int dim, const Dims& dims, Layout& layout) {
  std::vector<int> order = full_order(layout, dims.size());
  const auto is_trivial = [&](int d) { return dims[d] == 1 && block_size(layout, d) == 1; };
  const auto outer = std::ranges::find(order, dim);
  const auto inner = std::find_if_not(outer + 1, order.end(), is_trivial);
  const bool nested = inner != order.end() && *inner == dim + 1 && block_size(layout, dim) == 1 &&
                      dims[dim + 1] % block_size(layout, dim + 1) == 0;
  if (!nested && !is_trivial(dim) && !is_trivial(dim + 1)) return false;
  const int dropped = is_trivial(dim + 1) ? dim + 1 : dim;
  std::erase(order, dropped);
  std::erase_if(layout.blocks, [&](Block block) { return block.dim == dropped; });
  for (int& name : order) name -= name > dim;
  for (Block& block : layout.blocks) block.dim -= block.dim > dim;
  layout.order = order;
  layout.normalize();
  return true;
}

}  // namespace

Layout layout_of(const Operand& operand, const Dims& dims) {
  const std::string& tag = operand.tag;
  if (!operand.strides.empty()) {
    if (!std::ranges::all_of(tag, is_letter)) refuse("has both blocks and strides");
    return layout_from_strides(dims, parse_sizes(operand.strides));
  }
  if (tag == "any") return parse_layout(tag, dims.size());
  const bool any_rank = tag.contains('x');
  return parse_layout(any_rank ? without_missing_dims(tag, dims.size()) : with_plain_letters(tag),
                      dims.size());
}

bool merge_dims(size_t dim, Dims& dims, Layout& layout) {
  Dims merged = dims;
  merged[dim] = element_count({dims[dim], dims[dim + 1]});
  merged.erase(merged.begin() + dim + 1);
  const bool possible = layout.stride_padding.empty() ? merge_dense(dim, dims, layout)
                                                      : merge_strided(dim, dims, merged, layout);
  if (possible) dims = merged;
  return possible;
}

Layout with_dims_renamed(const Layout& layout, const std::vector<int>& names) {
  if (layout.any) return layout;
  Layout renamed = layout;
  renamed.order = full_order(layout, names.size());
  for (int& dim : renamed.order) dim = names[dim];
  for (Block& block : renamed.blocks) block.dim = names[block.dim];
  for (size_t dim = 0; dim < layout.stride_padding.size(); ++dim) {
    renamed.stride_padding[names[dim]] = layout.stride_padding[dim];
  }
  renamed.normalize();
  return renamed;
}

}  // namespace isadiff::dnnl
