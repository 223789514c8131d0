#include "cases/traits.hpp"

#include <algorithm>
#include <ranges>

namespace isadiff {
namespace {

class TraitList {
 public:
  void add_if(bool present, std::string_view trait) {
    if (present && !std::ranges::contains(words, trait)) words.emplace_back(trait);
  }
  std::vector<std::string> words;
};

void add_param_traits(const Case& c, TraitList& traits) {
  const auto first_list = std::ranges::find(c.op->params, true, &ParamSpec::list);
  for (const auto& [spec, values] : std::views::zip(c.op->params, c.params)) {
    // An optional list that leads the others adds dims, even when their sizes are 1.
    const bool adds_dims = spec.list && &spec == &*first_list;
    for (const double value : values) {
      traits.add_if(spec.optional && (adds_dims || value != spec.simplest), spec.name);
    }
  }
}

void add_operand_traits(const Tensor& tensor, const OperandSpec& spec, TraitList& traits) {
  traits.add_if(spec.optional, tensor.name);
  traits.add_if(tensor.count() == 0, "empty");
  traits.add_if(spec.role == Role::input && tensor.dims != spec.dims, "broadcast");
  for (size_t dim = 0; dim < tensor.dims.size(); ++dim) {
    traits.add_if(tensor.dims[dim] != 1 && tensor.dims[dim] != spec.dims[dim], "grouped");
  }
  if (is_integer(tensor.dtype)) return;
  const ValueRange range = range_of(tensor);
  traits.add_if(range.nan, "nan");
  traits.add_if(range.infinity, "infinity");
  traits.add_if(range.denormals, "denormals");
}

}  // namespace

std::vector<std::string> options_of(const Case& c) {
  TraitList traits;
  add_param_traits(c, traits);
  for (const OperandSpec& spec : c.operand_specs()) {
    if (const Tensor* tensor = c.find(spec.name)) add_operand_traits(*tensor, spec, traits);
  }
  for (const PostOp& post_op : c.post_ops) {
    traits.add_if(is_eltwise(post_op.function), "post_ops.eltwise");
    traits.add_if(post_op.function == Function::sum, "post_ops.sum");
    traits.add_if(is_binary(post_op.function), "post_ops.binary");
  }
  traits.add_if(c.in_place, "in_place");
  traits.add_if(c.threads > 1, "threads");
  traits.add_if(c.implementation_index > 0, "implementations");
  return traits.words;
}

std::vector<std::string> layout_traits_of(const Layout& layout) {
  TraitList traits;
  traits.add_if(!layout.order.empty(), "permuted");
  traits.add_if(!layout.stride_padding.empty(), "padded");
  traits.add_if(!layout.stride_padding.empty() &&
                    (layout.order.empty() ? layout.stride_padding.back()
                                          : layout.stride_padding[layout.order.back()]) != 0,
                "strided");
  traits.add_if(!layout.blocks.empty(), "blocked");
  traits.add_if(layout.any, "any");
  return traits.words;
}

std::vector<std::string> traits_of(const Case& c) {
  TraitList traits{options_of(c)};
  for (const OperandSpec& spec : c.operand_specs()) {
    const Tensor* tensor = c.find(spec.name);
    if (!tensor) continue;
    // The position of a post-op is seldom what matters.
    const std::string name = spec.name.starts_with("post") ? "post" : spec.name;
    for (const std::string& trait : layout_traits_of(tensor->layout)) {
      traits.add_if(true, name + "." + trait);
    }
    traits.add_if(spec.role == Role::side && spec.broadcast_dims && tensor->count() > 1,
                  name + ".varying");
  }
  traits.add_if(!c.earlier.empty(), "earlier");
  return traits.words;
}

std::vector<std::string> operand_names(const Op& op) {
  TraitList names;
  const auto add_those_of = [&](const Case& c) {
    for (const OperandSpec& spec : c.operand_specs()) names.add_if(true, spec.name);
  };
  for (const std::string_view types : op.types) {
    Case plain(op);
    plain.add_main_operands(types);
    add_those_of(plain);
    for (const ParamSpec& spec : op.params) {
      for (const std::string_view choice : spec.choices) {
        Case other = plain;
        other.set_choice(spec.name, choice);
        add_those_of(other);
      }
    }
  }
  return names.words;
}

std::vector<std::string> option_names(const Op& op) {
  std::vector<std::string> names = operand_names(op);
  for (const ParamSpec& spec : op.params) names.emplace_back(spec.name);
  names.insert(names.end(),
               {"broadcast", "grouped", "empty", "nan", "infinity", "denormals", "post_ops.eltwise",
                "post_ops.sum", "post_ops.binary", "in_place", "threads", "implementations"});
  return names;
}

std::vector<std::string> trait_names(const Op& op) {
  std::vector<std::string> names = option_names(op);
  std::vector<std::string> operands = operand_names(op);
  operands.emplace_back("post");
  for (const std::string& operand : operands) {
    for (const char* trait : {".permuted", ".padded", ".strided", ".blocked", ".any", ".varying"})
      names.push_back(operand + trait);
  }
  names.emplace_back("earlier");
  return names;
}

}  // namespace isadiff
