#include "cases/import/case_parts.hpp"

#include <algorithm>

#include "cases/import/attributes.hpp"
#include "cases/import/descriptor.hpp"
#include "cases/import/tags.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "cases/validate.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {

int64_t overridden(const Problem& problem, std::string_view setting, int64_t size) {
  const int64_t value = problem.integer(setting, 0);
  return value != 0 ? value : size;
}

Case of_dims(const Problem& problem) {
  Dims dims = parse_sizes(problem.shape);
  dims[0] = overridden(problem, "mb", dims[0]);
  Case c(find_op(problem.driver->op));
  c.set_list("dims", dims);
  return c;
}

void set_choice(const Problem& problem, Case& c, std::string_view param, std::string_view word) {
  for (const Choice& choice : problem.driver->choices) {
    if (choice.param == param && (word == choice.api || word == lowercase(choice.benchdnn)))
      return c.set_choice(param, choice.ours);
  }
  refuse("{} has the {} '{:.40}'", c.op->name, param, word);
}

void add_main_operands(const Problem& problem, Case& c) {
  std::string types;
  for (const std::string_view name : fields_of(problem.driver->operands, ' ')) {
    types += name_of(parse_type(problem.operand(name).type));
  }
  validate_params(c);
  c.add_main_operands(types);
  if (!std::ranges::contains(c.op->types, c.types()))
    refuse("{} of type {}", c.op->name, c.types());
}

void set_layout(const Problem& problem, std::string_view name, Case& c) {
  Tensor& tensor = c.tensor(name);
  tensor.layout = layout_of(problem.operand(name), tensor.dims);
}

Case with_operands(const Problem& problem, Case c) {
  add_main_operands(problem, c);
  for (const std::string_view name : fields_of(problem.driver->operands, ' ')) {
    set_layout(problem, name, c);
  }
  return c;
}

void add_bias(const Problem& problem, uint32_t mask, Case& c) {
  if (!problem.operands.contains("bias")) return;
  const Operand& operand = problem.operand("bias");
  Tensor& bias = add_side_operand(c, "bias", parse_type(operand.type), c.tensor("dst").dims, mask);
  const bool is_vector = bias.count() == std::ranges::max(bias.dims);
  if (!is_vector && operand.tag != "any") set_layout(problem, "bias", c);
}

void leave_dst_layout_open(Problem& problem) {
  if (!problem.setting("tag").contains(':')) problem.operands["dst"].tag = "any";
}

}  // namespace isadiff::dnnl
