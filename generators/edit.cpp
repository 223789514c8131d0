#include "generators/edit.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "cases/input_error.hpp"
#include "cases/validate.hpp"

namespace isadiff {
namespace {

// What a dim of `size` becomes when its full size changes: broadcast and groups are kept.
int64_t refitted_size(int64_t size, int64_t old_full, int64_t full, bool may_broadcast) {
  if (size == old_full && !(size == 1 && may_broadcast)) return full;
  if (size == 1) return 1;
  const int64_t group = old_full / size;
  return full % group == 0 ? full / group : (full % size == 0 ? size : 1);
}

void refit(const Case& before, Case& c, Keep keep) {
  const std::vector<OperandSpec> old_specs = before.operand_specs();
  const std::vector<OperandSpec> specs = c.operand_specs();
  std::erase_if(c.tensors, [&](const Tensor& tensor) { return !find_spec(specs, tensor.name); });
  const bool has_data = before.tensor("src").has_data();
  for (const OperandSpec& spec : specs) {
    if (!spec.optional && !c.find(spec.name)) c.add_operand(spec.name, spec.dtypes.at(0));
    Tensor* tensor = c.find(spec.name);
    if (!tensor) continue;
    if (!c.reads(*tensor)) tensor->data = {};
    const OperandSpec* old = find_spec(old_specs, spec.name);
    const Dims& old_full = (old ? *old : find_spec(old_specs, "dst")[0]).dims;
    if (old_full != spec.dims && old_full.size() == spec.dims.size() && before.find(spec.name)) {
      if (element_count(spec.dims) > max_case_bytes) refuse("too large");
      Dims dims = tensor->dims;
      for (size_t dim = 0; dim < dims.size(); ++dim) {
        const bool may_broadcast = spec.role == Role::side && (spec.broadcast_dims >> dim & 1);
        dims[dim] = refitted_size(dims[dim], old_full[dim], spec.dims[dim], may_broadcast);
      }
      resize(*tensor, dims, keep);
    }
    if (!spec.dtypes.empty() && !std::ranges::contains(spec.dtypes, tensor->dtype)) {
      set_type(*tensor, spec.dtypes.front());
    }
    if (has_data && c.reads(*tensor) && !tensor->has_data()) tensor->data = constant_fill(1);
  }
}

void remove_dim(Tensor& tensor, int dim) {
  Dims dims = tensor.dims;
  dims[dim] = 1;
  resize(tensor, dims);
  tensor.dims.erase(tensor.dims.begin() + dim);
  Layout& layout = tensor.layout;
  std::erase(layout.order, dim);
  std::erase_if(layout.blocks, [&](Block block) { return block.dim == dim; });
  for (int& other : layout.order) other -= other > dim ? 1 : 0;
  for (Block& block : layout.blocks) block.dim -= block.dim > dim ? 1 : 0;
  if (!layout.stride_padding.empty())
    layout.stride_padding.erase(layout.stride_padding.begin() + dim);
  layout.normalize();
}

}  // namespace

std::optional<Case> edited(const Case& c, const std::function<void(Case&)>& change, Keep keep) {
  try {
    Case result = c;
    change(result);
    validate_params(result);
    refit(c, result, keep);
    validate(result);
    return result;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<Case> without_list_entry(const Case& c, size_t entry) {
  const auto length = static_cast<int64_t>(c.list_length());
  if (entry >= c.list_length() || c.list_length() == c.op->min_list_length) return std::nullopt;
  Case result = c;
  for (auto [spec, values] : std::views::zip(c.op->params, result.params)) {
    if (spec.list) values.erase(values.begin() + entry);
    if (spec.kind != ParamKind::axis) continue;
    const size_t axis = (c.size(spec.name) + length) % length;
    if (axis == entry) return std::nullopt;
    values[0] = axis - (axis > entry ? 1 : 0);
    if (values[0] == length - 2) values[0] = -1;
  }
  for (Tensor& tensor : result.tensors) remove_dim(tensor, c.op->first_list_dim + entry);
  return is_valid(result) ? std::optional(std::move(result)) : std::nullopt;
}

void resize(Tensor& tensor, const Dims& dims, Keep keep) {
  const Dims old = std::exchange(tensor.dims, dims);
  const Values* values = std::get_if<Values>(&tensor.data);
  if (!values || old == dims) return;
  if (element_count(old) == 0) return void(tensor.data = constant_fill(1));
  const size_t size = size_of(tensor.dtype);
  const Dims strides = Geometry(old, {}).strides();
  Bytes bytes(tensor.count() * size);
  const auto source = [&](size_t dim, int64_t index) {
    const int64_t skipped = keep == Keep::tail ? std::max<int64_t>(old[dim] - dims[dim], 0) : 0;
    return (index + skipped) % old[dim] * strides[dim];
  };
  std::byte* to = bytes.data();
  const auto copy = [&](this const auto& again, size_t dim, int64_t from) -> void {
    if (std::equal(dims.begin() + dim + 1, dims.end(), old.begin() + dim + 1) &&
        dims[dim] <= old[dim]) {
      to = std::copy_n(&(**values)[(from + source(dim, 0)) * size], dims[dim] * strides[dim] * size,
                       to);
      return;
    }
    for (int64_t index = 0; index < dims[dim]; ++index) {
      if (dim + 1 < dims.size()) {
        again(dim + 1, from + source(dim, index));
      } else {
        to = std::copy_n(&(**values)[(from + source(dim, index)) * size], size, to);
      }
    }
  };
  if (!bytes.empty()) copy(0, 0);
  tensor.data = share(std::move(bytes));
}

void set_type(Tensor& tensor, DType dtype) {
  if (tensor.has_data() && dtype != tensor.dtype) {
    std::vector<double> numbers = numbers_of(tensor);
    for (double& number : numbers) {
      if (std::isfinite(number))
        number = std::clamp(number, info(dtype).lowest, info(dtype).highest);
    }
    tensor.data = make_values(dtype, numbers);
  }
  tensor.dtype = dtype;
}

void set_main_types(Case& c, std::string_view types) {
  const std::vector<DType> dtypes = parse_dtypes(types);
  set_type(c.tensor("src"), dtypes.front());
  if (Tensor* weights = c.find("weights")) set_type(*weights, dtypes[dtypes.size() / 2]);
  set_type(c.tensor("dst"), dtypes.back());
}

void remove_operand(Case& c, const std::string& name) {
  std::erase_if(c.tensors, [&](const Tensor& tensor) { return tensor.name == name; });
}

void remove_post_op(Case& c, size_t position) {
  if (position >= c.post_ops.size()) return;
  remove_operand(c, post_operand_name(position));
  for (size_t later = position + 1; later < c.post_ops.size(); ++later) {
    if (Tensor* operand = c.find(post_operand_name(later)))
      operand->name = post_operand_name(later - 1);
  }
  c.post_ops.erase(c.post_ops.begin() + position);
}

void clamp_values(Tensor& tensor, double low, double high) {
  if (Fill* fill = std::get_if<Fill>(&tensor.data)) {
    // Staying on the fill's own steps keeps exact data exact.
    if (fill->kind == FillKind::steps && low > fill->low) {
      const double snapped = fill->low + std::ceil((low - fill->low) / fill->step) * fill->step;
      low = std::min(snapped, high);
    }
    fill->low = std::clamp(fill->low, low, high);
    fill->high = std::clamp(fill->high, low, high);
    std::erase_if(fill->specials, [&](double value) { return value < low || value > high; });
  } else if (tensor.has_data()) {
    std::vector<double> numbers = numbers_of(tensor);
    for (double& number : numbers) number = std::clamp(number, low, high);
    tensor.data = make_values(tensor.dtype, numbers);
  }
}

}  // namespace isadiff
