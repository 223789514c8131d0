#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

std::vector<OperandSpec> eltwise_operands(const Case& c) {
  if (c.choice("function") == "clip" && c.real("alpha") > c.real("beta")) {
    refuse("params.alpha: clip needs it to be at most beta");
  }
  return same_shape_operands(c);
}

}  // namespace

const Op& eltwise_op() {
  constexpr auto function_count = static_cast<size_t>(Function::sum);
  static const Op op{
      .name = "eltwise",
      .params = {{.name = "dims", .list = true},
                 {.name = "function",
                  .kind = ParamKind::choice,
                  .simplest = 0,
                  .choices = {function_names.begin(), function_names.begin() + function_count}},
                 {.name = "alpha", .kind = ParamKind::real, .simplest = 0},
                 {.name = "beta", .kind = ParamKind::real, .simplest = 0}},
      .types = {"f32", "bf16", "f16", "s32", "s8", "u8"},
      .min_list_length = 1,
      .max_list_length = max_rank,
      .in_place = true,
      .operands = eltwise_operands,
      .batch_param = [](const Case&) { return std::string_view("dims"); }};
  return op;
}

}  // namespace isadiff
