#include "harness/export/tolerance_bounds.hpp"

#include <algorithm>
#include <cmath>

namespace isadiff {

void set_bounds(const Tolerance& tolerance, DType dtype, RightOutput& output) {
  if (!tolerance.atol && !tolerance.rtol && !tolerance.ulp) return;
  std::vector<double> low(output.value.size() / size_of(dtype));
  load(dtype, output.value.data(), low);
  std::vector<double> high = low;
  for (size_t index = 0; index < low.size(); ++index) {
    if (!std::isfinite(low[index])) continue;
    const double step = ulp_at(dtype, low[index]);
    const double error =
        tolerance.atol.value_or(0) + tolerance.rtol.value_or(0) * std::abs(low[index]);
    const double slack = step * std::floor(std::max(error / step, tolerance.ulp.value_or(0)));
    low[index] -= slack;
    high[index] += slack;
  }
  output.low = *make_values(dtype, low);
  output.high = *make_values(dtype, high);
}

}  // namespace isadiff
