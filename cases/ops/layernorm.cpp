#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

std::vector<OperandSpec> layernorm_operands(const Case& c) {
  if (c.real("epsilon") < 0) refuse("params.epsilon: cannot be negative");
  std::vector specs = same_shape_operands(c);
  specs.insert(specs.end(), {scales_of(specs[0], 0), scales_of(specs[1], 0)});
  const Dims row = concat(Dims(c.list_length() - 1, 1), {c.sizes("dims").back()});
  for (const char* name : {"scale", "shift"}) {
    specs.push_back(
        {.name = name, .role = Role::side, .dims = row, .optional = true, .dtypes = {DType::f32}});
  }
  return specs;
}

}  // namespace

const Op& layernorm_op() {
  static const Op op{.name = "layernorm",
                     .params = {{.name = "dims", .list = true},
                                {.name = "epsilon", .kind = ParamKind::real, .simplest = 1e-5F},
                                {.name = "algorithm",
                                 .kind = ParamKind::choice,
                                 .optional = true,
                                 .simplest = 0,
                                 .choices = {"layer", "rms"}}},
                     .types = {"f32", "f32u8", "f32s8", "s8f32", "u8f32", "s8", "u8", "bf16",
                               "bf16f32", "f32bf16", "f16", "f16f32", "f32f16"},
                     .min_list_length = 1,
                     .max_list_length = max_rank,
                     .in_place = true,
                     .operands = layernorm_operands,
                     .batch_param = [](const Case& c) {
                       return std::string_view(c.list_length() > 1 ? "dims" : "");
                     }};
  return op;
}

}  // namespace isadiff
