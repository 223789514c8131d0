#include "generators/mutate.hpp"

#include <algorithm>
#include <cmath>

#include "cases/ops/parts.hpp"
#include "cases/validate.hpp"
#include "generators/arrange.hpp"
#include "generators/conform.hpp"
#include "generators/edit.hpp"
#include "generators/generate.hpp"
#include "generators/shapes.hpp"
#include "generators/simplify.hpp"

namespace isadiff {
namespace {

// A wide stride hides padding from work(), but the reference and many kernels lay it out.
double cost_with_padding(const Case& c) {
  if (!std::ranges::contains(c.op->params, "pad_before", &ParamSpec::name)) return c.work();
  const Dims& src = c.tensor("src").dims;
  double padded = static_cast<double>(src[0]) * src[1];
  for (const Window& window : windows_of(c))
    padded *= window.input + std::abs(window.pad_before) + std::abs(window.pad_after);
  return c.work() + padded;
}

std::optional<Case> if_taken(std::optional<Case> c, const Contract& contract) {
  return c && is_valid(*c) && !contract.objection(*c) ? c : std::nullopt;
}

// Data is drawn anew, as whether it is exact depends on the sizes.
std::optional<Case> with_new_data(std::optional<Case> c, double most_cost, const Contract& contract,
                                  Draw& draw) {
  if (!c || cost_with_padding(*c) > most_cost) return std::nullopt;
  refill(*c, static_cast<DataStyle>(draw.between(0, 3)), contract, draw);
  return if_taken(std::move(c), contract);
}

double other_value(const ParamSpec& spec, double value, size_t list_length, Draw& draw) {
  if (spec.kind == ParamKind::real) return draw.pick({0.0, 1.0, -value, value / 4, value * 2});
  if (spec.kind == ParamKind::choice) return draw.between(0, spec.choices.size() - 1);
  if (spec.kind == ParamKind::axis) return draw.between(0, list_length - 1);
  const auto size = static_cast<int64_t>(value);
  return draw.pick(
      {int64_t{0}, size - 1, size + 1, size * 2, draw.size(256), draw.long_size(1 << 17)});
}

std::optional<Case> with_other_param(const Case& parent, Draw& draw) {
  const size_t param = draw.between(0, parent.params.size() - 1);
  if (parent.params[param].empty()) return std::nullopt;
  const size_t entry = draw.between(0, parent.params[param].size() - 1);
  const double value = other_value(parent.op->params[param], parent.params[param][entry],
                                   parent.list_length(), draw);
  return edited(parent, [&](Case& c) { c.params[param][entry] = value; });
}

// Takes one input to an end of its type's range, or plants a special value in it. The other inputs
// keep their data, so that a line of mutants can combine these.
std::optional<Case> with_edge_values(Case c, const Contract& contract, Draw& draw) {
  Tensor& tensor = c.tensors[draw.between(0, c.tensors.size() - 1)];
  Fill* fill = std::get_if<Fill>(&tensor.data);
  // No kernel promises anything for scales and zero points that no quantizer would give.
  if (!fill || tensor.name.ends_with("_scales") || tensor.name.ends_with("_zero_points"))
    return std::nullopt;
  const DTypeInfo& type = info(tensor.dtype);
  if (is_integer(tensor.dtype)) {
    *fill = constant_fill(draw.pick({type.lowest, type.highest, 0.0}));
  } else if (draw.percent(40)) {
    fill->specials.push_back(draw.pick({std::nan(""), HUGE_VAL, -HUGE_VAL, 0.0}));
  } else {
    const double least = draw.pick({type.smallest_normal, type.highest / 256});
    *fill = {FillKind::binades, -128 * least, 128 * least, least, draw.seed()};
  }
  conform_data(c, contract);
  return if_taken(std::move(c), contract);
}

}  // namespace

std::optional<Case> with_size(const Case& parent, size_t param, size_t entry, int64_t size,
                              const Contract& contract, Draw& draw) {
  constexpr double most_cost = 1 << 22;
  return with_new_data(edited(parent, [&](Case& c) { c.params[param][entry] = size; }),
                       std::max(most_cost, cost_with_padding(parent)), contract, draw);
}

std::optional<Case> mutant_of(const Case& parent, const Contract& contract, Draw& draw) {
  if (draw.percent(25)) return with_edge_values(parent, contract, draw);
  std::optional<Case> c = parent;
  switch (draw.weighted({40, 15, 10, 15, 15, 5})) {
    case 0:
      c = with_other_param(parent, draw);
      break;
    case 1:
      if (const std::vector<Edit> edits = problem_edits(parent, contract); !edits.empty())
        c = draw.pick(edits)(parent);
      break;
    case 2:
      c->in_place = false;
      for (Tensor& tensor : c->tensors) tensor.layout = {};
      arrange_operands(*c, contract, draw);
      break;
    case 3:
      if (c->op->post_ops) draw_post_ops(*c, draw);
      break;
    case 4:
      if (const OperandSpec spec = draw.pick(parent.operand_specs()); spec.optional) {
        remove_operand(*c, spec.name);
        if (draw.percent(75)) draw_operand(*c, spec, draw);
      }
      break;
    default:
      break;
  }
  // Mutants of mutants would otherwise grow until they took all the time.
  constexpr double most_cost = 1 << 18;
  return with_new_data(std::move(c), std::max(most_cost, cost_with_padding(parent)), contract,
                       draw);
}

}  // namespace isadiff
