#include <fmt/core.h>

#include "cases/text.hpp"
#include "reports/export/benchdnn_words.hpp"
#include "reports/export/op_writers.hpp"

namespace isadiff::exporting {
namespace {

// benchdnn has no option for epsilon, and makes it up as it does the data.
std::string layernorm_line(const Case& c, std::string_view) {
  require_dense(c);
  const Operands operands{c.tensor("src"), c.tensor("dst")};
  return fmt::format("--lnorm --dir={} --dt={} --tag={} --flags={}{}{} {}{}", pass_of(c),
                     colon_list(operands, type_text), colon_list(operands, tag_text),
                     c.find("scale") ? "C" : "", c.find("shift") ? "H" : "",
                     c.choice("algorithm") == "rms" ? "M" : "", attributes(c),
                     join(c.sizes("dims"), "x"));
}

std::string layernorm_call(OnednnCall& call, std::string_view) {
  std::string flags = call.c.choice("algorithm") == "rms" ? "normalization_flags::rms_norm"
                                                          : "normalization_flags::none";
  for (const auto& [arg, name] : {std::pair{"SCALE", "scale"}, {"SHIFT", "shift"}}) {
    call.bind_vector(arg, name);
    if (call.c.find(name)) flags += fmt::format(" | normalization_flags::use_{}", name);
  }
  return call.finish_unary("layer_normalization_forward", {}, {call.real("epsilon"), flags});
}

}  // namespace

OpWriters layernorm_writers() { return {layernorm_line, layernorm_call}; }

}  // namespace isadiff::exporting
