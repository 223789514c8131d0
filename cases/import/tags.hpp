#pragma once

#include "cases/import/problem.hpp"

namespace isadiff::dnnl {

// From its strides or its tag, which may be in any of oneDNN's alphabets: "acdb", "nhwc", "aBx8b".
Layout layout_of(const Operand& operand, const Dims& dims);

// Makes one dim of `dim` and the next, with every element staying where it is. False, and nothing
// is changed, if no layout can say that.
bool merge_dims(size_t dim, Dims& dims, Layout& layout);

// The layout of the same memory with its dims renamed: dim d becomes `names[d]`.
Layout with_dims_renamed(const Layout& layout, const std::vector<int>& names);

}  // namespace isadiff::dnnl
