// Values become 1, 0 or rounder, but are never just made smaller: the least value that still fails
// would show the bug as an error of one part in thousands. 1 comes before 0, which would leave a
// wrong output nothing to be relative to.
#include <algorithm>
#include <cmath>

#include "generators/simplify.hpp"

namespace isadiff {
namespace {

double with_bits(double value, int bits) {
  if (!std::isfinite(value) || value == 0) return value;
  const int shift = bits - 1 - std::ilogb(value);
  return std::ldexp(std::rint(std::ldexp(value, shift)), -shift);
}

using Rounder = double (*)(double);

double to_one(double /*value*/) { return 1; }
double to_zero(double value) { return value == 1 ? 1 : 0; }
double to_whole(double value) { return std::copysign(std::ceil(std::abs(value)), value); }
double to_four_bits(double value) { return with_bits(value, 4); }

Edit rounding(const std::string& name, int64_t begin, int64_t end, Rounder round) {
  return [=](const Case& c) -> std::optional<Case> {
    const Tensor* tensor = c.find(name);
    if (!tensor || !tensor->has_data() || end > tensor->count()) return std::nullopt;
    std::vector<double> numbers = numbers_of(*tensor);
    bool changed = false;
    for (double& number : std::span(numbers).subspan(begin, end - begin)) {
      const double rounded = round(number);
      if (rounded == number || std::isnan(rounded)) continue;
      changed = true;
      number = rounded;
    }
    if (!changed) return std::nullopt;
    Case result = c;
    result.tensor(name).data = make_values(tensor->dtype, numbers);
    return result;
  };
}

// Zero would make these mean something else.
bool is_factor(const Case& c, const std::string& name) {
  for (size_t position = 0; position < c.post_ops.size(); ++position) {
    if (c.post_ops[position].function == Function::div && name == post_operand_name(position))
      return true;
  }
  return name.ends_with("_scales");
}

}  // namespace

std::vector<Edit> value_edits(const Case& c, const Contract& /*contract*/) {
  // Past this, single values are no help to a reader.
  constexpr int64_t most_parts = 16;
  constexpr int64_t most_elements = 1024;
  std::vector<Edit> edits;
  for (int64_t parts = 1; parts <= most_parts; parts *= 2) {
    for (const Tensor& tensor : c.tensors) {
      const int64_t count = tensor.count();
      if (!tensor.has_data() || parts >= 2 * count || (parts > 1 && count > most_elements))
        continue;
      std::vector<Rounder> rounders{to_one};
      if (!is_factor(c, tensor.name)) rounders.push_back(to_zero);
      if (!is_integer(tensor.dtype) && parts == 1)
        rounders.insert(rounders.end(), {to_whole, to_four_bits});
      for (const Rounder round : rounders) {
        for (int64_t part = 0; part < parts; ++part) {
          edits.push_back(
              rounding(tensor.name, count * part / parts, count * (part + 1) / parts, round));
        }
      }
    }
  }
  return edits;
}

}  // namespace isadiff
