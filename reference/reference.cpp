#include "reference/reference.hpp"

#include <cmath>

#include "reference/contraction.hpp"
#include "reference/ops.hpp"

namespace isadiff {
namespace {

Case without_denormals(Case c) {
  for (Tensor& tensor : c.tensors) {
    if (!tensor.has_data() || is_integer(tensor.dtype)) continue;
    std::vector<double> numbers = numbers_of(tensor);
    for (double& number : numbers) {
      if (std::abs(number) < info(tensor.dtype).smallest_normal) number *= 0;
    }
    tensor.data = make_values(tensor.dtype, numbers);
  }
  return c;
}

}  // namespace

Expected compute_reference(const Case& c, const Model& model, SumsCache* cache) {
  const OpReference& op = reference_of(*c.op);
  const auto compute = [&](const Case& given) {
    return op.lower ? contract(given, op.lower(given), model, cache) : op.compute(given, model);
  };
  const bool flushes_inputs = model.flushes_denormals && !model.reads_denormals;
  return flushes_inputs ? compute(without_denormals(c)) : compute(c);
}

}  // namespace isadiff
