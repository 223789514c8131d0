#pragma once

#include <span>
#include <vector>

#include "cases/case.hpp"

namespace isadiff {

// An operand that is broadcast or grouped, read as if it had the full size of its parent.
class Broadcast {
 public:
  // An absent operand reads as `fallback`. `dims` replaces the operand's own, if it is given.
  Broadcast(const Tensor* operand, const Dims& full, double fallback, const Dims& dims = {});

  bool present() const { return present_; }
  const std::vector<double>& values() const { return values_; }

  // The values for the parent's elements from `begin` on, in row-major order.
  void read(int64_t begin, std::span<double> out) const;

 private:
  struct Axis {
    int64_t full;
    int64_t group;  // Indices that share a value.
  };

  bool present_;
  std::vector<double> values_;
  std::vector<Axis> axes_;  // Innermost first, with neighbours merged where they can be.
};

}  // namespace isadiff
