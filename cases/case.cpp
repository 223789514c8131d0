#include "cases/case.hpp"

#include <algorithm>
#include <utility>

#include "cases/input_error.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

size_t param_index(const Op& op, std::string_view name) {
  for (size_t index = 0; index < op.params.size(); ++index) {
    if (op.params[index].name == name) return index;
  }
  refuse("{} has no parameter '{}'", op.name, name);
}

}  // namespace

std::string post_operand_name(size_t position) { return "post" + std::to_string(position); }

bool is_output(std::string_view name) {
  return name.starts_with("dst") && name != "dst_scales" && name != "dst_zero_points";
}

const OperandSpec* find_spec(std::span<const OperandSpec> specs, std::string_view name) {
  const auto found = std::ranges::find(specs, name, &OperandSpec::name);
  return found == specs.end() ? nullptr : &*found;
}

Case::Case(const Op& op) : op(&op) {
  params.reserve(op.params.size());
  for (const ParamSpec& spec : op.params) {
    params.emplace_back(spec.list ? op.min_list_length : 1, spec.simplest);
  }
}

double Case::real(std::string_view name) const { return params[param_index(*op, name)].at(0); }

int64_t Case::size(std::string_view name) const { return static_cast<int64_t>(real(name)); }

Dims Case::sizes(std::string_view name) const {
  const std::vector<double>& values = params[param_index(*op, name)];
  return {values.begin(), values.end()};
}

std::string_view Case::choice(std::string_view name) const {
  return op->params[param_index(*op, name)].choices.at(size(name));
}

size_t Case::list_length() const {
  const auto list = std::ranges::find(op->params, true, &ParamSpec::list);
  return list == op->params.end() ? 0 : params[list - op->params.begin()].size();
}

void Case::set(std::string_view name, double value) {
  const size_t index = param_index(*op, name);
  params[index] = {op->params[index].kind == ParamKind::real ? round_to(DType::f32, value) : value};
}

void Case::set_list(std::string_view name, const Dims& values) {
  params[param_index(*op, name)].assign(values.begin(), values.end());
}

void Case::set_choice(std::string_view name, std::string_view choice) {
  set(name, index_of_name(name, choice, op->params[param_index(*op, name)].choices));
}

const Tensor* Case::find(std::string_view name) const {
  const auto found = std::ranges::find(tensors, name, &Tensor::name);
  return found == tensors.end() ? nullptr : &*found;
}

Tensor* Case::find(std::string_view name) {
  return const_cast<Tensor*>(std::as_const(*this).find(name));
}

const Tensor& Case::tensor(std::string_view name) const {
  if (const Tensor* found = find(name)) return *found;
  refuse("tensors.{}: missing", name);
}

Tensor& Case::tensor(std::string_view name) {
  return const_cast<Tensor&>(std::as_const(*this).tensor(name));
}

void Case::add_main_operands(std::string_view types) {
  const std::vector<DType> dtypes = parse_dtypes(types);
  // The op looks at the main types to say which operands there are.
  tensors = {{.name = "src", .dtype = dtypes.front()},
             {.name = "weights", .dtype = dtypes[dtypes.size() / 2]},
             {.name = "dst", .dtype = dtypes.back()}};
  std::vector<Tensor> required;
  for (OperandSpec& spec : op->operands(*this)) {
    if (spec.optional) continue;
    const DType dtype = spec.dtypes.empty() ? tensor(spec.name).dtype : spec.dtypes.front();
    required.push_back({.name = spec.name, .dtype = dtype, .dims = std::move(spec.dims)});
  }
  tensors = std::move(required);
}

Tensor& Case::add_operand(std::string_view name, DType dtype, uint32_t varying_dims) {
  const std::vector<OperandSpec> specs = operand_specs();
  const OperandSpec* spec = find_spec(specs, name);
  if (!spec) refuse("{} of type {} has no operand '{}'", op->name, types(), name);
  Tensor added{.name = std::string(name), .dtype = dtype, .dims = spec->dims};
  for (size_t dim = 0; dim < added.dims.size(); ++dim) {
    if ((spec->broadcast_dims & ~varying_dims) >> dim & 1) added.dims[dim] = 1;
  }
  return tensors.emplace_back(std::move(added));
}

std::vector<OperandSpec> Case::operand_specs() const {
  std::vector<OperandSpec> specs = op->operands(*this);
  for (size_t position = 0; position < post_ops.size(); ++position) {
    if (!is_binary(post_ops[position].function)) continue;
    specs.push_back(
        {.name = post_operand_name(position),
         .role = Role::side,
         .dims = find_spec(specs, "dst")->dims,
         .broadcast_dims = all_dims,
         .dtypes = {DType::f32, DType::s8, DType::u8, DType::s32, DType::bf16, DType::f16}});
  }
  return specs;
}

std::string Case::types() const {
  const DType src = tensor("src").dtype;
  const DType dst = tensor("dst").dtype;
  const Tensor* weights = find("weights");
  std::string word(name_of(src));
  if (src == dst && (!weights || weights->dtype == src)) return word;
  if (weights) word += name_of(weights->dtype);
  return word += name_of(dst);
}

bool Case::reads_dst() const {
  return op->reads_dst(*this) || std::ranges::contains(post_ops, Function::sum, &PostOp::function);
}

bool Case::reads(const Tensor& tensor) const {
  return !is_output(tensor.name) || (tensor.name == "dst" && reads_dst());
}

int64_t Case::input_elements() const {
  int64_t count = 0;
  for (const Tensor& tensor : tensors) count += reads(tensor) ? tensor.count() : 0;
  return count;
}

double Case::work() const {
  double total = tensor("dst").count() * op->work_per_output(*this);
  for (const Tensor& tensor : tensors) total += tensor.count();
  for (const Case& call : earlier) total += call.work();
  return total;
}

Case materialized(Case c) {
  for (Tensor& tensor : c.tensors) {
    if (tensor.has_data()) tensor.data = values_of(tensor);
  }
  for (Case& call : c.earlier) call = materialized(std::move(call));
  return c;
}

}  // namespace isadiff
