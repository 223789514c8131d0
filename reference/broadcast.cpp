#include "reference/broadcast.hpp"

#include <algorithm>

namespace isadiff {

Broadcast::Broadcast(const Tensor* operand, const Dims& full, double fallback, const Dims& dims)
    : present_(operand != nullptr),
      values_(operand ? numbers_of(*operand) : std::vector{fallback}) {
  if (values_.size() <= 1) return;
  const Dims& own = dims.empty() ? operand->dims : dims;
  for (size_t dim = full.size(); dim-- > 0;) {
    const Axis axis{full[dim], full[dim] / own[dim]};
    if (axis.full == 1) continue;
    if (!axes_.empty() && axes_.back().group == axes_.back().full) {
      axes_.back() = {axes_.back().full * axis.full, axes_.back().full * axis.group};
    } else if (!axes_.empty() && axis.group == 1) {
      axes_.back().full *= axis.full;
    } else {
      axes_.push_back(axis);
    }
  }
}

void Broadcast::read(int64_t begin, std::span<double> out) const {
  if (axes_.empty())
    return void(std::fill(out.begin(), out.end(), values_.empty() ? 0 : values_[0]));
  const Axis inner = axes_.front();
  while (!out.empty()) {
    int64_t source = 0;
    int64_t stride = 1;
    int64_t rest = begin;
    for (const Axis axis : axes_) {
      source += rest % axis.full / axis.group * stride;
      stride *= axis.full / axis.group;
      rest /= axis.full;
    }
    const int64_t run = inner.group == 1 ? inner.full : inner.group;
    const int64_t count = std::min<int64_t>(run - begin % run, out.size());
    if (inner.group == 1) {
      std::copy_n(&values_[source], count, out.begin());
    } else {
      std::fill_n(out.begin(), count, values_[source]);
    }
    begin += count;
    out = out.subspan(count);
  }
}

}  // namespace isadiff
