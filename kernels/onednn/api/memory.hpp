// Operands as oneDNN's memory descriptors.
#pragma once

#include <string_view>
#include <vector>

#include "library.hpp"

namespace isadiff::onednn {

using Desc = Owned<dnnl_memory_desc>;
using DescView = const_dnnl_memory_desc_t;
using Dims = std::vector<int64_t>;

struct FormatTag {
  dnnl_format_tag_t value;
  std::string_view name;

  // "aBcd8b" has rank 4 and the blocks "8b".
  int rank() const;
  std::string_view blocks() const { return name.substr(rank()); }
};

// Every tag that the loaded release defines, but `undef` and `any`.
const std::vector<FormatTag>& format_tags();

Desc describe(const isadiff_tensor& tensor);
Desc describe(const Dims& dims, dnnl_data_type_t type, dnnl_format_tag_t tag);

// The same memory under other dims.
Desc reshaped(const Desc& desc, const Dims& dims);
// The same dims and type, with the layout left to the library.
Desc with_any_layout(const Desc& desc);

Dims dims_of(const isadiff_tensor& tensor);
int rank_of(DescView desc);
Dims strides_of(DescView desc);
int64_t element_count(const isadiff_tensor& tensor);

}  // namespace isadiff::onednn
