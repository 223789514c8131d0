#pragma once

#include <span>
#include <string>

#include "cases/layout.hpp"

namespace isadiff {

// Where a tensor's errors lie: white where it is equal, blue where it passes, and from yellow to
// dark red as mismatches grow. The last dim runs across. A pixel for several elements shows their
// worst.
class ErrorPicture {
 public:
  explicit ErrorPicture(const Dims& dims);

  // For the elements from `position` on.
  void mark(int64_t position, std::span<const double> relative_errors,
            std::span<const int64_t> failed);

  std::string png() const;

 private:
  int64_t columns_, rows_;  // Of the tensor.
  int64_t width_, height_;  // In pixels, before small tensors are enlarged.
  std::vector<uint8_t> levels_;
};

}  // namespace isadiff
