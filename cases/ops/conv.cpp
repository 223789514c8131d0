#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

std::vector<OperandSpec> conv_operands(const Case& c) {
  const int64_t mb = c.size("mb");
  const int64_t inputs = c.size("groups") * c.size("ic");
  const int64_t outputs = c.size("groups") * c.size("oc");
  constexpr uint32_t first_dim = 1;
  constexpr uint32_t second_dim = 2;

  const OperandSpec src{.name = "src", .dims = concat({mb, inputs}, c.sizes("input"))};
  const OperandSpec weights{.name = "weights",
                            .dims = concat({outputs, c.size("ic")}, c.sizes("kernel"))};
  const OperandSpec dst{
      .name = "dst", .role = Role::output, .dims = concat({mb, outputs}, output_sizes(c))};
  std::vector specs{src, weights, dst};
  specs.push_back({.name = "bias",
                   .role = Role::side,
                   .dims = concat({1, outputs}, Dims(c.list_length(), 1)),
                   .optional = true,
                   .dtypes = bias_dtypes(c)});
  if (is_integer(c.tensor("src").dtype)) {
    specs.insert(specs.end(),
                 {scales_of(src, 0), zero_points_of(src, second_dim), scales_of(weights, first_dim),
                  scales_of(dst, second_dim), zero_points_of(dst, second_dim)});
  }
  return specs;
}

}  // namespace

const Op& conv_op() {
  static const Op op{
      .name = "conv",
      .params = with_window_params({{.name = "mb"},
                                    {.name = "groups", .optional = true, .minimum = 1},
                                    {.name = "ic", .minimum = 1},
                                    {.name = "oc", .minimum = 1}}),
      .types = {"f32", "bf16bf16f32", "bf16", "f16f16f32", "f16", "u8s8s32", "u8s8f32", "u8s8s8",
                "u8s8u8", "s8s8s32", "s8s8f32", "s8", "s8s8u8"},
      .min_list_length = 1,
      .max_list_length = 3,
      .first_list_dim = 2,
      .operands = conv_operands,
      .work_per_output =
          [](const Case& c) { return c.real("ic") * element_count(c.sizes("kernel")); },
      .batch_param = [](const Case&) { return std::string_view("mb"); }};
  return op;
}

}  // namespace isadiff
