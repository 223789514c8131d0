// NumPy's .npy format, versions 1 to 3. bf16 is stored as two opaque bytes, as ml_dtypes does.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cases/dtype.hpp"
#include "cases/layout.hpp"

namespace isadiff {

// How a tensor lies in a file.
struct TensorHeader {
  DType dtype = DType::f32;
  Dims dims{};
  bool column_major = false;
  bool big_endian = false;
  size_t data_offset = 0;
};

bool is_npy(std::string_view content);

// `content` is the whole file, and must hold just the data that its header announces.
TensorHeader parse_npy(std::string_view content);

std::string npy_content(DType dtype, const Dims& dims, std::span<const std::byte> values);

}  // namespace isadiff
