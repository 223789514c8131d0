#pragma once

#include "cases/tensor_file.hpp"
#include "harness/compare/comparator.hpp"

namespace isadiff {

// Two tensor files of one type and shape; it refuses any others.
class FilePair {
 public:
  // A raw file takes `dtype`, or the type of the other file. `shape` replaces the files' own.
  FilePair(const std::filesystem::path& got, const std::filesystem::path& expected,
           std::optional<DType> dtype, const std::optional<Dims>& shape);

  DType dtype() const { return dtype_; }
  const Dims& dims() const { return dims_; }

  void feed(Comparator& comparator);

 private:
  DType dtype_;
  TensorFile got_;
  TensorFile expected_;
  Dims dims_;
};

}  // namespace isadiff
