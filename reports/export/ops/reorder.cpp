#include "cases/text.hpp"
#include "reports/export/benchdnn_words.hpp"
#include "reports/export/op_writers.hpp"

namespace isadiff::exporting {
namespace {

std::string reorder_line(const Case& c, std::string_view) {
  return "--reorder " + two_sides(c) + attributes(c) + join(c.sizes("dims"), "x");
}

std::string reorder_call(OnednnCall& call, std::string_view) {
  const Words words{"cpu", call.bind("SRC", "src"), "cpu", call.bind("DST", "dst"), "attr"};
  call.add_attributes();
  return call.finish("reorder", words);
}

}  // namespace

OpWriters reorder_writers() { return {reorder_line, reorder_call}; }

}  // namespace isadiff::exporting
