#include "generators/budget.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "cases/allowed_values.hpp"
#include "cases/input_error.hpp"
#include "cases/ops/parts.hpp"
#include "generators/edit.hpp"

namespace isadiff {
namespace {

double multiply_dims(const Dims& dims) {
  return std::ranges::fold_left(dims, 1.0, std::multiplies<double>());
}

struct SizeEntry {
  size_t param;
  size_t index;
  AllowedValues allowed;
  double minimum;
};

std::vector<SizeEntry> get_size_entries(const Case& c, const Contract& contract) {
  std::vector<SizeEntry> entries;
  for (size_t param = 0; param < c.params.size(); ++param) {
    const ParamSpec& spec = c.op->params[param];
    const size_t count = spec.kind == ParamKind::size ? c.params[param].size() : 0;
    for (size_t index = 0; index < count; ++index) {
      const AllowedValues allowed = AllowedValues::for_param(contract, spec, index + 1 == count);
      const double minimum = allowed.find_nearest(spec.simplest).value_or(HUGE_VAL);
      entries.push_back({param, index, allowed, minimum});
    }
  }
  return entries;
}

bool satisfies_limits_on(const Case& c, const Contract& contract, size_t param) {
  return std::ranges::all_of(contract.limits(), [&](const Condition& limit) {
    return limit.subject != c.op->params[param].name || limit.relation == Relation::has_trait ||
           limit.holds(c, {});
  });
}

// Halves the excess over its minimum of the size with the largest ratio to that minimum, among
// those whose reduction lowers `cost`. Returns false if there is none.
bool reduce_one_size(Case& c, const Contract& contract, std::vector<SizeEntry>& entries,
                     double& cost) {
  std::ranges::stable_sort(entries, std::greater(), [&](const SizeEntry& entry) {
    return (c.params[entry.param][entry.index] + 1) / (std::abs(entry.minimum) + 1);
  });
  for (const SizeEntry& entry : entries) {
    double& size = c.params[entry.param][entry.index];
    const double original = size;
    if (original <= entry.minimum) continue;
    size =
        entry.allowed.find_nearest(std::floor((original + entry.minimum) / 2)).value_or(original);
    if (size >= original) size = entry.minimum;
    const double reduced_cost = estimate_problem_cost(c);
    if (reduced_cost < cost && satisfies_limits_on(c, contract, entry.param)) {
      cost = reduced_cost;
      return true;
    }
    size = original;
  }
  return false;
}

}  // namespace

double estimate_problem_cost(const Case& c) try {
  double element_total = 0;
  double multiply_adds = 0;
  const std::vector<OperandSpec> specs = c.op->operands(c);
  for (const OperandSpec& spec : specs) {
    if (!spec.optional) element_total += multiply_dims(spec.dims);
    if (spec.name == "dst") multiply_adds = multiply_dims(spec.dims) * c.op->work_per_output(c);
  }
  if (std::ranges::contains(c.op->params, "pad_before", &ParamSpec::name)) {
    const Dims& src_dims = find_spec(specs, "src")->dims;
    double padded_count = static_cast<double>(src_dims[0]) * src_dims[1];
    for (const Window& window : windows_of(c))
      padded_count *= window.input + std::abs(window.pad_before) + std::abs(window.pad_after);
    element_total += padded_count - multiply_dims(src_dims);
  }
  return multiply_adds + cost_per_element * element_total;
} catch (const InputError&) {
  return HUGE_VAL;
}

void reduce_problem_cost(Case& c, const Contract& contract, double max_cost) {
  double cost = estimate_problem_cost(c);
  if (cost <= max_cost || std::isinf(cost)) return;
  std::vector<SizeEntry> entries = get_size_entries(c, contract);
  std::vector history{std::pair(cost, c.params)};
  while (cost > max_cost && reduce_one_size(c, contract, entries, cost))
    history.emplace_back(cost, c.params);
  if (cost <= max_cost) return;
  c.params = std::ranges::find_if(history, [&](const auto& step) {
               return step.first <= 1.5 * cost;
             })->second;
}

std::optional<Case> make_reduced_case(const Case& c, const Contract& contract, double max_cost) {
  return edited(c, [&](Case& reduced) { reduce_problem_cost(reduced, contract, max_cost); });
}

double count_stored_elements(const Case& c) {
  double count = 0;
  for (const Tensor& tensor : c.tensors) count += Geometry(tensor.dims, tensor.layout).span();
  return count;
}

}  // namespace isadiff
