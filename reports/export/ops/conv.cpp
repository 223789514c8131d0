#include <algorithm>

#include "cases/input_error.hpp"
#include "cases/ops/parts.hpp"
#include "reports/export/benchdnn_words.hpp"
#include "reports/export/op_writers.hpp"
#include "reports/export/program.hpp"

namespace isadiff::exporting {
namespace {

// (groups * oc, ...) as (groups, oc, ...), in the same memory.
Tensor with_group_dim(const Tensor& weights, int64_t groups) {
  Tensor split = weights;
  const int64_t oc = weights.dims[0] / groups;
  split.dims = concat({groups, oc}, {weights.dims.begin() + 1, weights.dims.end()});
  Layout& layout = split.layout;
  if (layout.any) return split;
  if (!layout.stride_padding.empty())
    layout.stride_padding.insert(layout.stride_padding.begin(), 0);
  for (int& dim : layout.order) ++dim;
  if (!layout.order.empty()) layout.order.insert(std::ranges::find(layout.order, 1), 0);
  int64_t block = 1;
  for (Block& inner : layout.blocks) {
    if (inner.dim == 0) block *= inner.size;
    inner.dim += inner.dim > 0 || oc > 1;
  }
  if (oc > 1 && oc % block != 0) refuse("benchdnn has no tag for blocks that span groups");
  return split;
}

std::string conv_line(const Case& c, std::string_view) {
  const int64_t groups = c.size("groups");
  const Operands operands{
      c.tensor("src"),
      groups > 1 ? with_group_dim(c.tensor("weights"), groups) : c.tensor("weights"),
      c.tensor("dst")};
  return fmt::format("--conv --dir={} --dt={} {}{}{}{}mb{}ic{}oc{}{}", pass_of(c),
                     colon_list(operands, type_text), bias_type(c), layouts(operands),
                     attributes(c, true), groups > 1 ? fmt::format("g{}", groups) : "",
                     c.size("mb"), groups * c.size("ic"), groups * c.size("oc"), windows(c));
}

std::string conv_call(OnednnCall& call, std::string_view) {
  const Case& c = call.c;
  const bool grouped = c.size("groups") > 1;
  const Dims filters = concat({c.size("groups"), c.size("oc"), c.size("ic")}, c.sizes("kernel"));
  const Words words{
      "cpu",
      call.prop_kind(),
      "algorithm::convolution_direct",
      call.bind("SRC", "src"),
      call.bind("WEIGHTS", "weights", grouped ? ".reshape(" + cpp_list(filters) + ")" : ""),
      call.bind_vector("BIAS", "bias"),
      call.bind("DST", "dst"),
      call.list("stride"),
      call.list("dilation", -1),
      call.list("pad_before"),
      call.list("pad_after"),
      "attr"};
  call.add_attributes(grouped ? 3 : 1);
  return call.finish("convolution_forward", words);
}

}  // namespace

OpWriters conv_writers() { return {conv_line, conv_call}; }

}  // namespace isadiff::exporting
