// Reads a .npy or raw file as a run of elements in row-major order, in flat memory.
#pragma once

#include <optional>

#include "cases/mapped_file.hpp"
#include "cases/npy.hpp"

namespace isadiff {

class TensorFile {
 public:
  // A file is .npy if it begins or is named so. Any other is raw: a list of `raw_dtype`, or refused
  // without one.
  explicit TensorFile(const std::filesystem::path& path, std::optional<DType> raw_dtype = {});

  bool is_raw() const { return header_.data_offset == 0; }
  DType dtype() const { return header_.dtype; }
  const Dims& dims() const { return header_.dims; }

  // The next elements, which last until the next call; empty at the end.
  std::span<const std::byte> next();
  Bytes read_all();

 private:
  void transpose_block();

  MappedFile file_;
  TensorHeader header_;
  int64_t position_ = 0;
  Bytes block_;
};

bool is_npy_file(const std::filesystem::path& path);

}  // namespace isadiff
