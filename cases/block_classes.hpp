// Kernels split large dims into cache blocks, and the code for later blocks runs only when several
// dims are large at once. A block class is the shape class of such problems: "m>512&n>512&k>512".
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cases/contract.hpp"

namespace isadiff {

// A dim is a size parameter, or a product of sizes such as a convolution's output pixels.
struct DimThreshold {
  std::string_view dim;
  int64_t size;  // The dim is strictly larger.
};

struct BlockClass {
  std::vector<DimThreshold> thresholds;
  bool is_expensive = false;  // Its cases cost several times more than those of other classes.

  std::string get_name() const;
  // From 0 to 1: the product of each dim's fraction of its threshold. 1 if `c` is in the class.
  double compute_attainment(const Case& c) const;

  // Whether the contract has the options and ranks that the dims need.
  bool has_dims_in(const Contract& contract) const;
  // Whether its limits also allow the sizes.
  bool is_admitted_by(const Contract& contract) const;
};

std::span<const BlockClass> get_block_classes(const Op& op);

}  // namespace isadiff
