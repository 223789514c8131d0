#include "cases/import/functions.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "reports/export/benchdnn_words.hpp"
#include "reports/export/op_writers.hpp"

namespace isadiff::exporting {
namespace {

Function function_of(const Case& c) {
  return static_cast<Function>(index_of_name("function", c.choice("function"), function_names));
}

std::string eltwise_line(const Case& c, std::string_view) {
  if (c.tensor("src").dtype != c.tensor("dst").dtype) refuse("benchdnn takes one type for eltwise");
  const Function function = function_of(c);
  const int count = dnnl::parameter_count(function);
  return fmt::format("--eltwise --dir={} --dt={} --tag={} --alg={} --alpha={} --beta={} {}{}",
                     pass_of(c), c.types(), single_tag(c), dnnl::function_word(function),
                     short_real(count > 0 ? c.real("alpha") : 0),
                     short_real(count > 1 ? c.real("beta") : 0), attributes(c),
                     join(c.sizes("dims"), "x"));
}

std::string eltwise_call(OnednnCall& call, std::string_view) {
  const Function function = function_of(call.c);
  return call.finish_unary(
      "eltwise_forward", {fmt::format("algorithm::eltwise_{}", dnnl::function_word(function))},
      {function == Function::relu ? "0.0f" : call.real("alpha"), call.real("beta")});
}

}  // namespace

OpWriters eltwise_writers() { return {eltwise_line, eltwise_call}; }

}  // namespace isadiff::exporting
