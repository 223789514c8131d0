#include "generators/conform.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "cases/allowed_values.hpp"
#include "generators/budget.hpp"
#include "generators/edit.hpp"

namespace isadiff {
namespace {

bool is_about_values(const Condition& limit, std::string_view subject) {
  return limit.subject == subject && limit.aspect.empty() && limit.relation != Relation::has_trait;
}

bool allows_post_op(const Contract& contract, Function function) {
  const char* kind = is_eltwise(function) ? "eltwise" : (is_binary(function) ? "binary" : "sum");
  return contract.allows_option(std::string("post_ops.") + kind) &&
         std::ranges::all_of(contract.limits(), [&](const Condition& limit) {
           return !is_about_values(limit, "post_ops") || limit.accepts(name_of(function));
         });
}

// Folding keeps sizes varied, where clamping would pile them up on the limit.
double fold_into_range(const AllowedValues& allowed, const ParamSpec& spec, double value) {
  if (allowed.contains(value)) return value;
  if (const std::vector<double> listed = allowed.get_listed_values(); !listed.empty()) {
    return listed[static_cast<size_t>(std::fmod(std::abs(value), listed.size()))];
  }
  const double low = allowed.get_lower_bound();
  const double high = allowed.get_upper_bound();
  if (spec.kind != ParamKind::size || low > high) return value;
  if (value < low) value = low + std::max(value - 1, 0.0);
  return value > high ? high - std::fmod(value, high - std::max(low, std::min(high, 1.0)) + 1)
                      : value;
}

// Returns false if no value is allowed.
bool conform_param(const ParamSpec& spec, std::vector<double>& values, const Contract& contract,
                   bool clamps_sizes) {
  if (spec.kind == ParamKind::choice) {
    if (spec.optional && !contract.allows_option(std::string(spec.name))) values[0] = spec.simplest;
    return true;
  }
  for (double& value : values) {
    AllowedValues allowed = AllowedValues::for_param(contract, spec, &value == &values.back());
    for (const Condition& limit : contract.limits()) {
      if (limit.subject != spec.name || limit.aspect != "any" || &value != &values.back()) continue;
      const auto others = std::span(values).first(values.size() - 1);
      if (std::ranges::none_of(others, [&](double other) { return limit.accepts(other); }))
        allowed.add_condition(limit);
    }
    const std::optional<double> nearest =
        allowed.find_nearest(clamps_sizes ? value : fold_into_range(allowed, spec, value));
    if (!nearest) return false;
    value = *nearest;
  }
  return true;
}

// Prepends an entry to all lists, and its dim to all operands, which must have no layouts yet.
void prepend_list_entry(Case& c) {
  for (auto [spec, values] : std::views::zip(c.op->params, c.params)) {
    if (spec.list) values.insert(values.begin(), spec.simplest);
    if (spec.kind == ParamKind::axis && values[0] >= 0) ++values[0];
  }
  for (Tensor& tensor : c.tensors)
    tensor.dims.insert(tensor.dims.begin() + c.op->first_list_dim, 1);
}

std::optional<Case> conform_rank(std::optional<Case> c, const Contract& contract,
                                 bool adjusts_rank) {
  const AllowedValues ranks = AllowedValues::for_rank(contract);
  const size_t rank = ranks.find_nearest(c->list_length()).value_or(c->list_length());
  if (rank != c->list_length() && !ranks.is_unconstrained() && !adjusts_rank) return std::nullopt;
  while (c && c->list_length() > rank) c = without_list_entry(*c, 0);
  while (c && c->list_length() < rank) prepend_list_entry(*c);
  return c;
}

void conform_operand(Tensor& tensor, const OperandSpec& spec, const Contract& contract) {
  if (spec.role == Role::input && !contract.allows_option("broadcast")) tensor.dims = spec.dims;
  for (size_t dim = 0; dim < tensor.dims.size(); ++dim) {
    const bool grouped = tensor.dims[dim] != 1 && tensor.dims[dim] != spec.dims[dim];
    if (grouped && !contract.allows_option("grouped")) tensor.dims[dim] = 1;
  }
  for (const Condition& limit : contract.limits()) {
    if (limit.subject != tensor.name) continue;
    if (limit.aspect == "type" && !limit.accepts(name_of(tensor.dtype))) {
      const auto accepted = std::ranges::find_if(
          spec.dtypes, [&](DType dtype) { return limit.accepts(name_of(dtype)); });
      if (accepted != spec.dtypes.end()) tensor.dtype = *accepted;
    }
    if (limit.aspect != "varies") continue;
    const std::string varying = varying_dims_of(tensor);
    const auto covering = std::ranges::find_if(limit.words, [&](const std::string& word) {
      return word != "none" && varying.find_first_not_of(word) == std::string::npos;
    });
    const std::string& word = covering != limit.words.end()
                                  ? *covering
                                  : limit.words[tensor.count() % limit.words.size()];
    const std::string dims = word == "none" ? "" : word;
    for (size_t dim = 0; dim < tensor.dims.size(); ++dim) {
      if (!dims.contains('a' + dim) && (spec.broadcast_dims >> dim & 1)) tensor.dims[dim] = 1;
    }
  }
}

}  // namespace

std::optional<double> nearest_allowed(const Contract& contract, const ParamSpec& spec,
                                      double wanted) {
  const AllowedValues allowed = AllowedValues::for_param(contract, spec);
  return allowed.find_nearest(fold_into_range(allowed, spec, wanted));
}

std::optional<Case> conform_problem(Case c, const Contract& contract,
                                    const ConformSettings& settings) {
  for (size_t position = c.post_ops.size(); position-- > 0;) {
    if (!allows_post_op(contract, c.post_ops[position].function)) remove_post_op(c, position);
  }
  std::optional<Case> result = conform_rank(std::move(c), contract, settings.adjusts_rank);
  if (!result) return result;

  const auto drawn_params = result->params;
  for (auto [spec, values] : std::views::zip(contract.op().params, result->params)) {
    if (!conform_param(spec, values, contract, settings.clamps_sizes)) return std::nullopt;
  }
  reduce_problem_cost(*result, contract, settings.max_cost);
  if (result->params != drawn_params) {
    const auto params = std::exchange(result->params, drawn_params);
    result = edited(*result, [&](Case& changed) { changed.params = params; });
  }
  if (!result) return result;
  for (const OperandSpec& spec : result->operand_specs()) {
    if (spec.optional && !contract.allows_option(spec.name)) remove_operand(*result, spec.name);
    if (Tensor* tensor = result->find(spec.name)) conform_operand(*tensor, spec, contract);
  }
  return result;
}

}  // namespace isadiff
