#include "memory.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace isadiff::onednn {
namespace {

dnnl_data_type_t type_of(const isadiff_tensor& tensor) {
  constexpr std::array types{dnnl_f32, dnnl_f64, dnnl_bf16, dnnl_f16, dnnl_s32, dnnl_s8, dnnl_u8};
  return types.at(tensor.dtype);
}

template <class Result>
Result query(DescView desc, dnnl_query_t what) {
  Result result{};
  check(DNNL(memory_desc_query)(desc, what, static_cast<void*>(&result)),
        "querying a memory descriptor");
  return result;
}

Dims query_list(DescView desc, dnnl_query_t what) {
  const dnnl_dims_t& list = *query<const dnnl_dims_t*>(desc, what);
  return {list, list + rank_of(desc)};
}

// The API takes inner blocks only as a tag.
Desc describe_blocked(const isadiff_tensor& tensor) {
  static const auto tags_by_blocks = [] {
    std::map<std::pair<int, std::string>, std::vector<dnnl_format_tag_t>> tags;
    for (const FormatTag& tag : format_tags()) {
      tags[{tag.rank(), std::string(tag.blocks())}].push_back(tag.value);
    }
    return tags;
  }();
  std::string blocks;
  for (const isadiff_block& block : std::span(tensor.blocks, tensor.block_count)) {
    blocks += std::to_string(block.size) + static_cast<char>('a' + block.dim);
  }
  if (const auto found = tags_by_blocks.find({tensor.rank, blocks});
      found != tags_by_blocks.end()) {
    for (const dnnl_format_tag_t tag : found->second) {
      Desc desc = describe(dims_of(tensor), type_of(tensor), tag);
      const Dims strides = strides_of(desc.get());
      if (std::equal(strides.begin(), strides.end(), tensor.strides)) return desc;
    }
  }
  throw Unsupported("no format tag has this blocked layout");
}

}  // namespace

int FormatTag::rank() const {
  return static_cast<int>(std::min(name.find_first_of("0123456789"), name.size()));
}

const std::vector<FormatTag>& format_tags() {
  static const std::vector<FormatTag> tags = [] {
    std::vector<FormatTag> found;
    // Their number differs between releases, so the header's is of no use.
    for (int index = dnnl_format_tag_any + 1;; ++index) {
      const auto value = static_cast<dnnl_format_tag_t>(index);
      const std::string_view name = DNNL(fmt_tag2str)(value);
      if (name == "format_tag_last" || name.starts_with("unknown")) return found;
      found.push_back({value, name});
    }
  }();
  return tags;
}

Desc describe(const isadiff_tensor& tensor) {
  if (tensor.block_count > 0) return describe_blocked(tensor);
  return make("strides", DNNL(memory_desc_create_with_strides), tensor.rank, tensor.dims,
              type_of(tensor), tensor.strides);
}

Desc describe(const Dims& dims, dnnl_data_type_t type, dnnl_format_tag_t tag) {
  return make("format tag", DNNL(memory_desc_create_with_tag), static_cast<int>(dims.size()),
              dims.data(), type, tag);
}

Desc reshaped(const Desc& desc, const Dims& dims) {
  return make("reshape of this layout", DNNL(memory_desc_reshape), desc.get(),
              static_cast<int>(dims.size()), dims.data());
}

Desc with_any_layout(const Desc& desc) {
  return describe(query_list(desc.get(), dnnl_query_dims),
                  query<dnnl_data_type_t>(desc.get(), dnnl_query_data_type), dnnl_format_tag_any);
}

Dims dims_of(const isadiff_tensor& tensor) { return {tensor.dims, tensor.dims + tensor.rank}; }

int rank_of(DescView desc) { return query<int>(desc, dnnl_query_ndims_s32); }

Dims strides_of(DescView desc) { return query_list(desc, dnnl_query_strides); }

int64_t element_count(const isadiff_tensor& tensor) {
  int64_t count = 1;
  for (const int64_t size : std::span(tensor.dims, tensor.rank)) count *= size;
  return count;
}

}  // namespace isadiff::onednn
