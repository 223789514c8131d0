#pragma once

#include <string>
#include <vector>

#include "cases/case.hpp"

namespace isadiff {

namespace wire {
class Writer;
}

// A case in the form that workers take. Made once, whatever the number of lanes.
class Problem {
 public:
  // Every input of `c` has data. Its earlier calls run first, on the same kernel where they can.
  explicit Problem(const Case& c);

  // Its size in a worker's exchange area, where write() puts its calls and then their images.
  size_t size() const { return images_offset() + image_bytes_; }
  size_t images_offset() const;
  void write(std::byte* destination) const;
  const std::vector<size_t>& output_sizes() const { return output_sizes_; }
  double work() const { return work_; }

 private:
  void add_call(const Case& c, wire::Writer& calls);
  uint64_t add_image(const Tensor& tensor, const Geometry& geometry);

  std::string calls_;
  std::vector<Values> images_;
  size_t image_bytes_ = 0;
  std::vector<size_t> output_sizes_;
  double work_;
};

}  // namespace isadiff
