#include "cases/block_classes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "cases/allowed_values.hpp"
#include "cases/ops/parts.hpp"

namespace isadiff {
namespace {

using BlockClasses = std::vector<BlockClass>;

// All three dims past 512, each pair past 1024, and each dim past 8192, with the others past a
// tile.
BlockClasses make_product_classes(std::string_view a, std::string_view b, std::string_view c) {
  return {{{{a, 512}, {b, 512}, {c, 512}}},  {{{a, 1024}, {b, 1024}, {c, 16}}},
          {{{a, 1024}, {b, 16}, {c, 1024}}}, {{{a, 16}, {b, 1024}, {c, 1024}}},
          {{{a, 8192}, {b, 64}, {c, 64}}},   {{{a, 64}, {b, 8192}, {c, 64}}},
          {{{a, 64}, {b, 64}, {c, 8192}}}};
}

// For ops whose memory is the product of all dims: three dims past 512 would need gigabytes.
BlockClasses make_tensor_classes(std::string_view row, std::string_view other) {
  return {{{{"outer", 1024}, {row, 1024}}},
          {{{"outer", 64}, {row, 8192}}},
          {{{"outer", 8192}, {row, 64}}},
          {{{row, 1 << 18}}},
          {{{other, 1024}, {row, 1024}}},
          {{{other, 8192}, {row, 16}}},
          {{{"outer", 128}, {other, 128}, {row, 128}}}};
}

BlockClasses append_classes(BlockClasses classes, const BlockClasses& more) {
  classes.append_range(more);
  return classes;
}

std::map<std::string_view, BlockClasses> make_block_classes() {
  return {{"gemm", append_classes(make_product_classes("m", "n", "k"),
                                  {{{{"batch", 256}, {"m", 16}, {"n", 16}, {"k", 16}}}})},
          {"conv", append_classes(make_product_classes("pixels", "oc", "ic"),
                                  {{{{"pixels", 256}, {"oc", 256}, {"ic", 256}, {"taps", 2}}},
                                   {{{"mb", 256}, {"pixels", 16}, {"oc", 16}, {"ic", 16}}},
                                   {{{"groups", 1024}, {"pixels", 1024}}},
                                   {{{"groups", 8192}, {"pixels", 16}}},
                                   {{{"height", 1024}, {"width", 1024}}}})},
          {"softmax", append_classes(make_tensor_classes("axis", "inner"),
                                     {{{{"inner", 16}, {"axis", 8192}}}})},
          {"eltwise", make_tensor_classes("last", "middle")},
          {"reorder", make_tensor_classes("last", "middle")},
          {"layernorm", make_tensor_classes("last", "middle")},
          {"pool",
           {{{{"channels", 1024}, {"pixels", 1024}}},
            {{{"channels", 1024}, {"taps", 1024}}},
            {{{"pixels", 1024}, {"taps", 1024}}},
            {{{"channels", 8192}, {"pixels", 16}}},
            {{{"channels", 64}, {"pixels", 8192}}},
            {{{"channels", 64}, {"taps", 8192}}},
            {{{"mb", 128}, {"channels", 128}, {"pixels", 128}}},
            {{{"height", 1024}, {"width", 1024}}}}},
          // weights_state is square, so hidden counts twice in both work and memory.
          {"rnn",
           {{{{"mb", 512}, {"hidden", 512}, {"channels", 512}}, true},
            {{{"mb", 1024}, {"hidden", 1024}, {"channels", 16}}, true},
            {{{"mb", 1024}, {"hidden", 16}, {"channels", 1024}}},
            {{{"mb", 16}, {"hidden", 1024}, {"channels", 1024}}},
            {{{"mb", 8192}, {"hidden", 16}, {"channels", 16}}},
            {{{"mb", 16}, {"hidden", 2048}, {"channels", 16}}, true},
            {{{"mb", 16}, {"hidden", 16}, {"channels", 8192}}},
            {{{"steps", 1024}, {"hidden", 16}}}}}};
}

int64_t get_dim_size(const Case& c, std::string_view dim) {
  const Dims& dims = c.tensor("dst").dims;
  const auto multiply = [&](size_t begin, size_t end) {
    return begin < end ? element_count({dims.begin() + begin, dims.begin() + end}) : 1;
  };
  const size_t rank = dims.size();
  if (dim == "pixels") return multiply(2, rank);
  if (dim == "height") return multiply(2, rank - 1);
  if (dim == "width" || dim == "last") return dims.back();
  if (dim == "middle") return multiply(1, rank - 1);
  if (dim == "taps") return element_count(c.sizes("kernel"));
  if (dim == "batch") return element_count(c.sizes("batch"));
  if (dim != "outer" && dim != "axis" && dim != "inner") return c.size(dim);
  if (c.op->name != "softmax") return rank > 1 ? dims[0] : 1;
  const size_t axis = (c.size("axis") + rank) % rank;
  if (dim == "axis") return dims[axis];
  return dim == "outer" ? multiply(0, axis) : multiply(axis + 1, rank);
}

// The parameter whose limits bound `dim`.
const ParamSpec& get_bounding_param(const Op& op, std::string_view dim) {
  if (dim == "taps") dim = "kernel";
  const auto param = std::ranges::find(op.params, dim, &ParamSpec::name);
  if (param != op.params.end() && param->kind == ParamKind::size) return *param;
  return *std::ranges::find(op.params, true, &ParamSpec::list);
}

double get_max_rank(const Contract& contract) {
  return AllowedValues::for_rank(contract).find_nearest(max_rank).value_or(0);
}

}  // namespace

std::string BlockClass::get_name() const {
  std::string name;
  for (const auto& [dim, size] : thresholds)
    name += fmt::format("{}{}>{}", name.empty() ? "" : "&", dim, size);
  return name;
}

double BlockClass::compute_attainment(const Case& c) const {
  double attainment = 1;
  for (const auto& [dim, size] : thresholds)
    attainment *= std::min(1.0, get_dim_size(c, dim) / (size + 1.0));
  return attainment;
}

bool BlockClass::has_dims_in(const Contract& contract) const {
  const double rank = get_max_rank(contract);
  const bool is_tensor_op = std::ranges::contains(contract.op().params, "dims", &ParamSpec::name);
  if (is_tensor_op && rank < std::ssize(thresholds)) return false;
  return std::ranges::all_of(thresholds, [&](const DimThreshold& threshold) {
    if (threshold.dim == "middle") return rank >= 3;
    if (threshold.dim == "height") return rank >= 2;
    if (threshold.dim == "inner") return contract.allows_option("axis");
    const ParamSpec& spec = get_bounding_param(contract.op(), threshold.dim);
    return !spec.optional || contract.allows_option(std::string(spec.name));
  });
}

bool BlockClass::is_admitted_by(const Contract& contract) const {
  const auto allows_size = [&](const DimThreshold& threshold) {
    const std::string_view dim = threshold.dim;
    const bool is_last_entry =
        dim == "last" || dim == "width" || (dim == "axis" && !contract.allows_option("axis"));
    const bool is_product = dim == "pixels" || dim == "taps" || dim == "batch";
    const double size = std::pow(threshold.size + 0.5, is_product ? 1 / get_max_rank(contract) : 1);
    const AllowedValues sizes =
        AllowedValues::for_param(contract, get_bounding_param(contract.op(), dim), is_last_entry);
    return sizes.find_nearest(std::ceil(size)).value_or(0) > size;
  };
  return has_dims_in(contract) && std::ranges::all_of(thresholds, allows_size);
}

std::span<const BlockClass> get_block_classes(const Op& op) {
  static const std::map<std::string_view, BlockClasses> classes = make_block_classes();
  const auto found = classes.find(op.name);
  return found == classes.end() ? std::span<const BlockClass>() : found->second;
}

}  // namespace isadiff
