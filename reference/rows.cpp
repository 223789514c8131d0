#include "reference/rows.hpp"

#include <algorithm>

#include "reference/bounded.hpp"
#include "reference/output.hpp"

namespace isadiff {

Expected map_runs(const Case& c, const Model& model, int64_t multiple,
                  const RunFunction& function) {
  const Tensor& src = c.tensor("src");
  const int64_t count = src.count();
  Output output(c, model);
  if (count == 0) return output.finish();
  const Values elements = values_of(src);
  const int64_t run = std::min(count, std::max<int64_t>(chunk_size / multiple, 1) * multiple);
  std::vector<double> values(run);
  std::vector<double> bounds(run);
  for (int64_t begin = 0; begin < count; begin += run) {
    values.resize(std::min(run, count - begin));
    bounds.resize(values.size());
    load(src.dtype, &(*elements)[begin * size_of(src.dtype)], values);
    function(begin, values, bounds);
    output.append(values, bounds);
  }
  return output.finish();
}

Expected map_rows(const Case& c, const Model& model, size_t axis, const RowFunction& function) {
  const Dims& dims = c.tensor("src").dims;
  const int64_t length = dims[axis];
  const int64_t stride = element_count({dims.begin() + axis + 1, dims.end()});
  const Tensor* scales = c.find("src_scales");
  const Bounded scale{scales ? numbers_of(*scales)[0] : 1};
  const Rounding rounding(c, model);
  std::vector<double> row(stride > 1 ? length : 0);
  std::vector<double> row_bounds(row.size());

  const auto map_strided_row = [&](double* values, double* bounds) {
    for (int64_t i = 0; i < length; ++i) row[i] = values[i * stride];
    function(row, row_bounds);
    for (int64_t i = 0; i < length; ++i) {
      values[i * stride] = row[i];
      bounds[i * stride] = row_bounds[i];
    }
  };
  return map_runs(
      c, model, length * stride, [&](int64_t, std::span<double> values, std::span<double> bounds) {
        for (size_t slab = 0; slab < values.size(); slab += length * stride) {
          if (stride == 1) {
            function(values.subspan(slab, length), bounds.subspan(slab, length));
            continue;
          }
          for (size_t first = slab; first < slab + stride; ++first)
            map_strided_row(&values[first], &bounds[first]);
        }
        if (!scales) return;
        for (size_t i = 0; i < values.size(); ++i) {
          const Bounded scaled =
              multiply(rounding, unless_overflowed(rounding, {values[i], bounds[i]}), scale);
          values[i] = scaled.value;
          bounds[i] = settled(scaled.bound);
        }
      });
}

}  // namespace isadiff
