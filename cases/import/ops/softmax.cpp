#include "cases/import/case_parts.hpp"

namespace isadiff::dnnl {
namespace {

Case softmax_case(const Problem& problem) {
  Case c = of_dims(problem);
  c.set("axis", problem.integer("axis", 1));
  // In old logs, each algorithm was a primitive of its own.
  const char* unnamed = problem.primitive == "logsoftmax" ? "logsoftmax" : "softmax";
  set_choice(problem, c, "algorithm", problem.setting("alg", unnamed));
  return with_operands(problem, std::move(c));
}

}  // namespace

std::vector<Driver> softmax_drivers() {
  return {{.name = "softmax",
           .op = "softmax",
           .primitives = "softmax softmax_v2 logsoftmax",
           .operands = "src dst",
           .options = "dir= sdt=f32 ddt=f32 stag=abx dtag=any dt= tag= alg= axis= inplace= mb=",
           .choices =
               {
                   {"algorithm", "softmax", "SOFTMAX", "softmax_accurate"},
                   {"algorithm", "log_softmax", "LOGSOFTMAX", "softmax_log"},
               },
           .build = softmax_case,
           .logs_one_tensor = true}};
}

}  // namespace isadiff::dnnl
