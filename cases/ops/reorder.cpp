#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

std::vector<OperandSpec> reorder_operands(const Case& c) {
  std::vector specs = same_shape_operands(c);
  for (const OperandSpec& side : same_shape_operands(c)) {
    const uint32_t grouped_dims = side.name == "src" ? all_dims : 0;
    specs.emplace_back(scales_of(side, all_dims)).grouped_dims = grouped_dims;
    if (!is_integer(c.tensor(side.name).dtype)) continue;
    specs.emplace_back(zero_points_of(side, all_dims)).grouped_dims = grouped_dims;
  }
  return specs;
}

}  // namespace

const Op& reorder_op() {
  static const Op op{.name = "reorder",
                     .params = {{.name = "dims", .list = true}},
                     .types = {"f32",     "f32s8",  "f32u8",  "f32s32",  "f32bf16", "f32f16",
                               "s8f32",   "s8",     "s8u8",   "s8s32",   "s8bf16",  "s8f16",
                               "u8f32",   "u8s8",   "u8",     "u8s32",   "u8bf16",  "u8f16",
                               "s32f32",  "s32s8",  "s32u8",  "s32",     "s32bf16", "s32f16",
                               "bf16f32", "bf16s8", "bf16u8", "bf16s32", "bf16",    "bf16f16",
                               "f16f32",  "f16s8",  "f16u8",  "f16s32",  "f16bf16", "f16"},
                     .min_list_length = 1,
                     .max_list_length = max_rank,
                     .operands = reorder_operands,
                     .batch_param = [](const Case&) { return std::string_view("dims"); }};
  return op;
}

}  // namespace isadiff
