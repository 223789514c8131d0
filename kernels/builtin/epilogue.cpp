#include "epilogue.hpp"

#include <algorithm>
#include <functional>

#include "core/scratch.hpp"

namespace isadiff::builtin {

Epilogue::Epilogue(const plugin::Call& call, int dim)
    : dim(dim),
      sums_dtype(call.tensor("src").dtype == ISADIFF_F32 ? ISADIFF_F32 : ISADIFF_S32),
      dst(call.find("dst")),
      bias(call.find("bias")),
      src_scales(call.find("src_scales")),
      weights_scales(call.find("weights_scales")),
      dst_scales(call.find("dst_scales")),
      dst_zero_points(call.find("dst_zero_points")) {}

bool Epilogue::sums_fit_dst() const {
  return dst.dtype() == sums_dtype && dst.stride(dim) <= 1 && beta == 0;
}

bool Epilogue::changes_sums() const {
  return alpha != 1 || bias || src_scales || weights_scales || dst_scales || dst_zero_points;
}

void Epilogue::apply(const Index& index, int64_t count, const void* sums) const {
  thread_local Scratch<double> scratch;
  double* y = scratch.reserve(2 * count);
  double* side = y + count;
  const auto combine = [&](const Operand& operand, const auto& operation) {
    if (!operand) return;
    operand.read(index, dim, count, side);
    std::transform(y, y + count, side, y, operation);
  };

  if (sums_dtype == ISADIFF_F32) {
    std::copy_n(static_cast<const float*>(sums), count, y);
  } else {
    std::copy_n(static_cast<const int32_t*>(sums), count, y);
  }
  combine(src_scales, std::multiplies{});
  combine(weights_scales, std::multiplies{});
  if (alpha != 1) std::for_each(y, y + count, [&](double& value) { value *= alpha; });
  combine(bias, std::plus{});
  if (beta != 0) combine(dst, [&](double value, double old) { return value + beta * old; });
  combine(dst_scales, std::divides{});
  combine(dst_zero_points, std::plus{});
  dst.write(index, dim, count, y);
}

}  // namespace isadiff::builtin
