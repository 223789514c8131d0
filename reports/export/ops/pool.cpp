#include <fmt/core.h>

#include "cases/import/drivers.hpp"
#include "reports/export/benchdnn_words.hpp"
#include "reports/export/op_writers.hpp"

namespace isadiff::exporting {
namespace {

std::string pool_line(const Case& c, std::string_view) {
  return fmt::format("--pool --dir={} --dt={}:{} --tag={} --alg={} {}mb{}ic{}{}", pass_of(c),
                     type_text(c.tensor("src")), type_text(c.tensor("dst")), single_tag(c),
                     dnnl::choice_of(c, "algorithm").benchdnn, attributes(c), c.size("mb"),
                     c.size("channels"), windows(c));
}

std::string pool_call(OnednnCall& call, std::string_view) {
  return call.finish_unary("pooling_forward", {call.algorithm("algorithm")},
                           {call.list("stride"), call.list("kernel"), call.list("dilation", -1),
                            call.list("pad_before"), call.list("pad_after")});
}

}  // namespace

OpWriters pool_writers() { return {pool_line, pool_call}; }

}  // namespace isadiff::exporting
