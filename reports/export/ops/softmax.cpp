#include <fmt/core.h>

#include "cases/import/drivers.hpp"
#include "cases/text.hpp"
#include "reports/export/benchdnn_words.hpp"
#include "reports/export/op_writers.hpp"

namespace isadiff::exporting {
namespace {

int64_t axis_from_front(const Case& c) {
  const int64_t rank = c.list_length();
  return (c.size("axis") + rank) % rank;
}

std::string softmax_line(const Case& c, std::string_view) {
  require_dense(c);
  return fmt::format("--softmax --dir={} --alg={} --axis={} {}{}{}", pass_of(c),
                     dnnl::choice_of(c, "algorithm").benchdnn, axis_from_front(c), two_sides(c),
                     attributes(c), join(c.sizes("dims"), "x"));
}

std::string softmax_call(OnednnCall& call, std::string_view) {
  return call.finish_unary("softmax_forward", {call.algorithm("algorithm")},
                           {std::to_string(axis_from_front(call.c))});
}

}  // namespace

OpWriters softmax_writers() { return {softmax_line, softmax_call}; }

}  // namespace isadiff::exporting
