#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

std::vector<OperandSpec> pool_operands(const Case& c) {
  const Dims planes{c.size("mb"), c.size("channels")};
  return {{.name = "src", .dims = concat(planes, c.sizes("input"))},
          {.name = "dst", .role = Role::output, .dims = concat(planes, output_sizes(c))}};
}

}  // namespace

const Op& pool_op() {
  static const Op op{
      .name = "pool",
      .params = with_window_params({{.name = "algorithm",
                                     .kind = ParamKind::choice,
                                     .simplest = 0,
                                     .choices = {"max", "average", "average_with_padding"}},
                                    {.name = "mb"},
                                    {.name = "channels", .minimum = 1}}),
      .types = {"f32", "s8", "u8", "s32", "bf16", "f16", "s8u8", "u8s8", "s8f32", "u8f32", "f32s8",
                "f32u8"},
      .min_list_length = 1,
      .max_list_length = 3,
      .first_list_dim = 2,
      .operands = pool_operands,
      .work_per_output = [](const Case& c) -> double { return element_count(c.sizes("kernel")); },
      .batch_param = [](const Case&) { return std::string_view("mb"); }};
  return op;
}

}  // namespace isadiff
