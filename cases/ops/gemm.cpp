#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

std::vector<OperandSpec> gemm_operands(const Case& c) {
  const Dims batch = c.sizes("batch");
  const int64_t m = c.size("m");
  const int64_t n = c.size("n");
  const int64_t k = c.size("k");
  const uint32_t rows = 1U << batch.size();
  const uint32_t columns = rows << 1;
  const uint32_t batch_dims = rows - 1;

  const OperandSpec src{.name = "src", .dims = concat(batch, {m, k}), .broadcast_dims = batch_dims};
  const OperandSpec weights{
      .name = "weights", .dims = concat(batch, {k, n}), .broadcast_dims = batch_dims};
  const OperandSpec dst{.name = "dst", .role = Role::output, .dims = concat(batch, {m, n})};
  std::vector specs{src, weights, dst};
  specs.push_back({.name = "bias",
                   .role = Role::side,
                   .dims = dst.dims,
                   .optional = true,
                   .broadcast_dims = all_dims,
                   .dtypes = bias_dtypes(c)});
  if (is_integer(c.tensor("src").dtype)) {
    specs.insert(specs.end(), {scales_of(src, rows), zero_points_of(src, rows),
                               scales_of(weights, columns), zero_points_of(weights, columns),
                               scales_of(dst, columns), zero_points_of(dst, columns)});
  } else if (is_integer(c.tensor("weights").dtype)) {
    for (const auto side_operand_of : {scales_of, zero_points_of}) {
      specs.emplace_back(side_operand_of(weights, rows | columns)).grouped_dims = rows;
    }
  }
  return specs;
}

}  // namespace

const Op& gemm_op() {
  static const Op op{
      .name = "gemm",
      .params = {{.name = "batch", .list = true, .optional = true},
                 {.name = "m"},
                 {.name = "n"},
                 {.name = "k"},
                 {.name = "alpha", .kind = ParamKind::real, .optional = true},
                 {.name = "beta", .kind = ParamKind::real, .optional = true, .simplest = 0}},
      .types = {"f32",     "f64",     "bf16bf16f32", "bf16",    "f16f16f32", "f16",     "u8s8s32",
                "u8s8f32", "u8s8s8",  "u8s8u8",      "s8s8s32", "s8s8f32",   "s8",      "s8s8u8",
                "u8u8s32", "u8u8f32", "u8u8s8",      "u8",      "f32s8f32",  "f32u8f32"},
      .max_list_length = max_rank - 2,
      .operands = gemm_operands,
      .work_per_output = [](const Case& c) { return c.real("k"); },
      .reads_dst = [](const Case& c) { return c.real("beta") != 0; },
      .batch_param = [](const Case&) { return std::string_view("m"); }};
  return op;
}

}  // namespace isadiff
