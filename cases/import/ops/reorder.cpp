#include "cases/import/case_parts.hpp"

namespace isadiff::dnnl {
namespace {

Case reorder_case(const Problem& problem) { return with_operands(problem, of_dims(problem)); }

}  // namespace

std::vector<Driver> reorder_drivers() {
  return {{.name = "reorder",
           .op = "reorder",
           .primitives = "reorder",
           .operands = "src dst",
           .options = "sdt=f32 ddt=f32 stag=abx dtag=abx strides= oflag= runtime-dim-mask=",
           .restrictions = {{"runtime-dim-mask", "0"}, {"oflag", ""}},
           .build = reorder_case}};
}

}  // namespace isadiff::dnnl
