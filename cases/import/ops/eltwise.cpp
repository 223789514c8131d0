#include "cases/import/case_parts.hpp"
#include "cases/import/functions.hpp"

namespace isadiff::dnnl {
namespace {

Case eltwise_case(const Problem& problem) {
  Case c = of_dims(problem);
  const PostOp function =
      parse_function(problem.setting("alg"), problem.number("alpha", 0), problem.number("beta", 0));
  if (!is_eltwise(function.function))
    malformed("{} is no eltwise function", name_of(function.function));
  c.set_choice("function", name_of(function.function));
  c.set("alpha", function.alpha);
  c.set("beta", function.beta);
  return with_operands(problem, std::move(c));
}

}  // namespace

std::vector<Driver> eltwise_drivers() {
  return {{.name = "eltwise",
           .op = "eltwise",
           .primitives = "eltwise",
           .operands = "src dst",
           .options = "dir= dt=f32 tag=abx alg=relu alpha= beta= inplace= mb=",
           .build = eltwise_case,
           .logs_one_tensor = true}};
}

}  // namespace isadiff::dnnl
