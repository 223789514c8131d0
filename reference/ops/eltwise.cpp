#include <algorithm>

#include "reference/functions.hpp"
#include "reference/ops.hpp"
#include "reference/rows.hpp"

namespace isadiff {
namespace {

Expected compute_eltwise(const Case& c, const Model& model) {
  const PostOp function{static_cast<Function>(c.size("function")),
                        static_cast<float>(c.real("alpha")), static_cast<float>(c.real("beta"))};
  const Rounding rounding(c, model);
  const bool rounds_on_load = c.tensor("src").dtype == DType::s32;
  return map_runs(c, model, 1, [&](int64_t, std::span<double> values, std::span<double> bounds) {
    std::ranges::fill(bounds, 0);
    if (rounds_on_load) {
      for (size_t i = 0; i < values.size(); ++i) bounds[i] = rounding.after(values[i], 0);
    }
    apply_eltwise(function, model.accuracy, rounding, values, bounds, Arguments::input);
  });
}

}  // namespace

OpReference eltwise_reference() { return {compute_eltwise}; }

}  // namespace isadiff
