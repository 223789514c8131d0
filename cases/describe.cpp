#include "cases/describe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cases/text.hpp"
#include "cases/traits.hpp"

namespace isadiff {
namespace {

std::string param_text(const Case& c, const ParamSpec& spec) {
  if (spec.list) return join(c.sizes(spec.name), "x");
  if (spec.kind == ParamKind::choice) return std::string(c.choice(spec.name));
  return number_text(c.real(spec.name), spec.kind == ParamKind::real ? DType::f32 : DType::f64);
}

std::string tensor_text(const Tensor& tensor, const OperandSpec& spec) {
  std::vector<std::string> facts;
  if (spec.dtypes.size() > 1 && tensor.dtype != spec.dtypes[0]) {
    facts.emplace_back(name_of(tensor.dtype));
  }
  if (spec.role == Role::side ? tensor.count() > 1 : tensor.dims != spec.dims) {
    facts.push_back(join(tensor.dims, "x"));
  }
  if (tensor.layout != Layout{}) facts.push_back(tag_of(tensor.layout, tensor.dims.size()));
  if (!tensor.layout.stride_padding.empty()) {
    facts.push_back("strides:" + join(Geometry(tensor.dims, tensor.layout).strides(), "x"));
  }
  if (tensor.placement.offset != 0)
    facts.push_back(fmt::format("offset:{}", tensor.placement.offset));
  if (!facts.empty()) return tensor.name + "=" + join(facts, ",");
  return spec.optional ? tensor.name : "";
}

}  // namespace

std::string number_text(double value, DType dtype) {
  if (std::isnan(value)) return "nan";
  if (dtype == DType::f64 || is_integer(dtype)) return fmt::format("{}", value);
  // Readers go through double, and that can round the shortest text of a float the wrong way.
  const std::string shortest = fmt::format("{}", static_cast<float>(value));
  return static_cast<float>(*parse_number(shortest)) == value ? shortest : fmt::format("{}", value);
}

std::string describe(const Case& c) {
  const std::vector<std::string> options = options_of(c);
  std::vector<std::string> words;
  for (const ParamSpec& spec : c.op->params) {
    if (spec.optional && !std::ranges::contains(options, spec.name)) continue;
    words.push_back(fmt::format("{}={}", spec.name, param_text(c, spec)));
  }
  for (const OperandSpec& spec : c.operand_specs()) {
    if (const Tensor* tensor = c.find(spec.name)) words.push_back(tensor_text(*tensor, spec));
  }
  for (const PostOp& post_op : c.post_ops)
    words.push_back(fmt::format("+{}", name_of(post_op.function)));
  if (c.in_place) words.emplace_back("in_place");
  if (c.threads > 1) words.push_back(fmt::format("threads={}", c.threads));
  if (!c.earlier.empty()) words.push_back(fmt::format("earlier_calls={}", c.earlier.size()));
  std::erase(words, "");
  return join(words, " ");
}

std::string readable_types(std::string_view types) {
  const std::vector<DType> dtypes = parse_dtypes(types);
  if (dtypes.size() < 2) return std::string(types);
  const std::string weights = dtypes.size() > 2 ? fmt::format("*{}", name_of(dtypes[1])) : "";
  return fmt::format("{}{}->{}", name_of(dtypes.front()), weights, name_of(dtypes.back()));
}

}  // namespace isadiff
