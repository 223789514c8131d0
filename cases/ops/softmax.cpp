#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

std::vector<OperandSpec> softmax_operands(const Case& c) {
  std::vector specs = same_shape_operands(c);
  specs.insert(specs.end(), {scales_of(specs[0], 0), scales_of(specs[1], 0)});
  return specs;
}

std::string_view batch_param(const Case& c) {
  return c.size("axis") % static_cast<int64_t>(c.list_length()) == 0 ? "" : "dims";
}

}  // namespace

const Op& softmax_op() {
  static const Op op{
      .name = "softmax",
      .params = {{.name = "dims", .list = true},
                 {.name = "axis", .kind = ParamKind::axis, .optional = true, .simplest = -1},
                 {.name = "algorithm",
                  .kind = ParamKind::choice,
                  .optional = true,
                  .simplest = 0,
                  .choices = {"softmax", "log_softmax"}}},
      .types = {"f32", "f32u8", "f32s8", "s8f32", "u8f32", "s8", "u8", "s8u8", "u8s8", "bf16",
                "bf16f32", "f32bf16", "f16", "f16f32", "f32f16"},
      .min_list_length = 1,
      .max_list_length = max_rank,
      .in_place = true,
      .operands = softmax_operands,
      .batch_param = batch_param};
  return op;
}

}  // namespace isadiff
