// The end of every op: post-ops, the scales and zero points of dst, and rounding to its type.
#pragma once

#include <span>

#include "reference/bounded.hpp"
#include "reference/broadcast.hpp"

namespace isadiff {

class Output {
 public:
  // Only "dst" has post-ops and quantization. The op has applied the first `post_ops_done` itself.
  Output(const Case& c, const Model& model, std::string_view name = "dst",
         size_t post_ops_done = 0);

  // The op's next results in row-major order, each with the absolute error that a correct kernel
  // may have before it rounds to the output's type. Both are overwritten. A result that is not
  // finite must be matched, unless its bound is `unbounded`.
  void append(std::span<double> values, std::span<double> bounds);

  // Adds this output to the op's earlier ones.
  Expected finish(Expected earlier = {});

 private:
  void apply_post_op(size_t position, std::span<double> values, std::span<double> bounds) const;
  void quantize(std::span<double> values, std::span<double> bounds) const;
  void round(std::span<double> values, std::span<double> bounds);

  const Model& model_;
  Rounding rounding_;
  DType dtype_;
  std::vector<PostOp> post_ops_;
  std::vector<Broadcast> post_operands_;
  Broadcast scales_;
  Broadcast zero_points_;
  int64_t position_ = 0;
  ExpectedTensor expected_;
};

bool is_power_of_two(double value);

}  // namespace isadiff
