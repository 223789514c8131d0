#include "cases/validate.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "cases/input_error.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

void validate_value(const ParamSpec& spec, double value, size_t list_length) {
  double low = spec.minimum;
  double high = max_size;
  if (spec.kind == ParamKind::real) {
    if (!std::isfinite(value)) refuse("params.{}: must be finite in f32", spec.name);
    return;
  }
  if (spec.kind == ParamKind::choice) high = spec.choices.size() - 1.0;
  if (spec.kind == ParamKind::axis) {
    low = -static_cast<double>(list_length);
    high = list_length - 1.0;
  }
  if (!(value >= low && value <= high && value == std::trunc(value))) {
    refuse("params.{}: {} is not a whole number from {} to {}", spec.name, value, low, high);
  }
}

bool dims_fit(const Dims& dims, const OperandSpec& spec) {
  if (dims.size() != spec.dims.size()) return false;
  for (size_t dim = 0; dim < dims.size(); ++dim) {
    const int64_t size = dims[dim];
    const int64_t full = spec.dims[dim];
    const bool broadcast = size == 1 && (spec.broadcast_dims >> dim & 1);
    const bool grouped =
        size > 0 && size < full && full % size == 0 && (spec.grouped_dims >> dim & 1);
    if (size != full && !broadcast && !grouped) return false;
  }
  return true;
}

void validate_layout(const Tensor& tensor) {
  const Layout& layout = tensor.layout;
  const Dims& padding = layout.stride_padding;
  if (!padding.empty() && (padding.size() != tensor.dims.size() || std::ranges::min(padding) < 0 ||
                           std::ranges::max(padding) > max_case_bytes)) {
    refuse("stride_padding: needs one count from 0 to {} for each dim", max_case_bytes);
  }
  if (!padding.empty() && (layout.any || !layout.blocks.empty())) {
    refuse("stride_padding: cannot go with a blocked layout or 'any'");
  }
  if (tensor.placement.offset < 0 || tensor.placement.offset > max_placement_offset) {
    refuse("offset: must be from 0 to {}", max_placement_offset);
  }
}

// Returns its size in bytes.
int64_t validate_tensor(const Case& c, const Tensor& tensor, const OperandSpec* spec) {
  if (!spec) refuse("{} of type {} has no such operand here", c.op->name, c.types());
  if (!dims_fit(tensor.dims, *spec)) {
    refuse("dims: {} do not fit the parameters, which give {}", join(tensor.dims, "x"),
           join(spec->dims, "x"));
  }
  if (!spec->dtypes.empty() && !std::ranges::contains(spec->dtypes, tensor.dtype)) {
    refuse("type: cannot be {} here; try {}", name_of(tensor.dtype), name_of(spec->dtypes[0]));
  }
  validate_layout(tensor);
  const int64_t bytes = Geometry(tensor.dims, tensor.layout).span() * size_of(tensor.dtype);
  if (tensor.has_data() && !c.reads(tensor)) refuse("has data, but is an output that is not read");
  if (const Fill* fill = std::get_if<Fill>(&tensor.data)) validate(*fill, tensor.dtype);
  if (const Values* values = std::get_if<Values>(&tensor.data)) {
    const int64_t count = (*values)->size() / size_of(tensor.dtype);
    if (count != tensor.count()) {
      refuse("values: {} given, but dims {} need {}", count, join(tensor.dims, "x"),
             tensor.count());
    }
  }
  return bytes;
}

void validate_operands(const Case& c) {
  const std::vector<OperandSpec> specs = c.operand_specs();
  for (const OperandSpec& spec : specs) {
    if (!spec.optional) c.tensor(spec.name);
  }
  within("tensors", [&] { index_of_name("combination of types", c.types(), c.op->types); });
  int64_t bytes = 0;
  for (const Tensor& tensor : c.tensors) {
    within("tensors." + tensor.name, [&] {
      bytes += validate_tensor(c, tensor, find_spec(specs, tensor.name));
      if (bytes > max_case_bytes) refuse("takes the case past {} GiB", max_case_bytes >> 30);
    });
  }
}

void validate_in_place(const Case& c) {
  const Tensor& src = c.tensor("src");
  const Tensor& dst = c.tensor("dst");
  if (!c.op->in_place) refuse("in_place: {} cannot run in place", c.op->name);
  if (src.dtype != dst.dtype || src.layout != dst.layout || src.layout.any || c.reads_dst()) {
    refuse("in_place: src and dst need one type and one fixed layout, and no sum post-op");
  }
}

}  // namespace

void validate_params(const Case& c) {
  const Op& op = *c.op;
  const size_t length = c.list_length();
  for (const auto& [spec, values] : std::views::zip(op.params, c.params)) {
    if (spec.list && (length < op.min_list_length || length > op.max_list_length)) {
      refuse("params.{}: needs {} to {} entries", spec.name, op.min_list_length,
             op.max_list_length);
    }
    if (const size_t wanted = spec.list ? length : 1; values.size() != wanted) {
      refuse("params.{}: has {} entries, but needs {}", spec.name, values.size(), wanted);
    }
    for (const double value : values) validate_value(spec, value, length);
  }
}

void validate(const Case& c) {
  validate_params(c);
  if (const size_t most = c.op->post_ops ? max_post_ops : 0; c.post_ops.size() > most) {
    refuse("post_ops: {} takes at most {}", c.op->name, most);
  }
  for (const PostOp& post_op : c.post_ops) {
    if (!std::isfinite(post_op.alpha) || !std::isfinite(post_op.beta) ||
        (post_op.function == Function::clip && post_op.alpha > post_op.beta)) {
      refuse("post_ops: alpha and beta must be finite in f32, and in order for clip");
    }
  }
  validate_operands(c);
  if (c.in_place) validate_in_place(c);
  if (c.threads < 1 || c.threads > max_threads)
    refuse("threads: must be from 1 to {}", max_threads);
  if (c.earlier.size() > max_earlier_calls) refuse("earlier: over {} calls", max_earlier_calls);
  for (const Case& call : c.earlier) {
    if (!call.earlier.empty())
      refuse("earlier: these calls cannot have earlier calls of their own");
    within("earlier", [&] { validate(call); });
  }
  if (c.work() > max_case_work) refuse("params: over {:g} multiply-adds", max_case_work);
}

bool is_valid(const Case& c) {
  try {
    validate(c);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace isadiff
