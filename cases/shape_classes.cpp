#include "cases/shape_classes.hpp"

#include <algorithm>
#include <set>

#include "cases/block_classes.hpp"
#include "cases/traits.hpp"

namespace isadiff {
namespace {

using Words = std::vector<std::string>;

// The f32 lanes of the widest vector, and a size at which kernels begin to block for caches.
constexpr int64_t vector_lanes = 16;
constexpr int64_t large_size = 256;

std::string word(std::string_view subject, std::string_view rest) {
  return std::string(subject).append(rest);
}

std::string rank_class(const ParamSpec& list, size_t rank) {
  constexpr size_t high_rank = 4;
  return word(list.name, rank < high_rank ? ".rank=" + std::to_string(rank) : ".rank>=4");
}

std::string choice_class(const ParamSpec& spec, std::string_view choice) {
  return word(spec.name, "=").append(choice);
}

const ParamSpec* first_list_of(const Op& op) {
  const auto list = std::ranges::find(op.params, true, &ParamSpec::list);
  return list == op.params.end() ? nullptr : &*list;
}

// Of a list, the last entry counts: it is the one that vectors run along. Lists after the first
// describe windows, which are never vectorized.
void add_size_classes(const Op& op, const ParamSpec& spec, int64_t size, Words& classes) {
  if (spec.list && &spec != first_list_of(op)) {
    return classes.push_back(word(spec.name, size == 1 ? "=1" : ">=2"));
  }
  const char* const kind = size == 0                  ? "=0"
                           : size == 1                ? "=1"
                           : size < vector_lanes      ? "=2..15"
                           : size % vector_lanes == 0 ? "=16i"
                                                      : "=16i+tail";
  classes.push_back(word(spec.name, kind));
  if (size >= large_size) classes.push_back(word(spec.name, ">=256"));
}

bool has_size_classes(const ParamSpec& spec) {
  return spec.kind == ParamKind::size && !spec.optional;
}

template <class Value>
bool limits_accept(const Contract& contract, const ParamSpec& spec, bool of_rank, Value value) {
  return std::ranges::all_of(contract.limits(), [&](const Condition& limit) {
    return limit.subject != spec.name || limit.relation == Relation::has_trait ||
           (limit.aspect == "rank") != of_rank || limit.accepts(value);
  });
}

void add_param_classes_within(const Contract& contract, const ParamSpec& spec, Words& classes) {
  const Op& op = contract.op();
  if (spec.optional && !contract.allows_option(std::string(spec.name))) return;
  if (spec.optional) classes.emplace_back(spec.name);
  for (const std::string_view choice : spec.choices) {
    if (limits_accept(contract, spec, false, choice)) classes.push_back(choice_class(spec, choice));
  }
  for (size_t rank = op.min_list_length; rank <= op.max_list_length; ++rank) {
    if (&spec == first_list_of(op) && limits_accept<double>(contract, spec, true, rank)) {
      classes.push_back(rank_class(spec, rank));
    }
  }
  if (!has_size_classes(spec)) return;
  const int64_t least = std::max<int64_t>(spec.minimum, contract.allows_option("empty") ? 0 : 1);
  for (int64_t size = least; size <= large_size; ++size) {
    if (limits_accept<double>(contract, spec, false, size))
      add_size_classes(op, spec, size, classes);
  }
}

void add_operand_classes_within(const Contract& contract, std::string_view types, Words& classes) {
  Case plain(contract.op());
  plain.add_main_operands(types);
  for (const OperandSpec& spec : plain.operand_specs()) {
    if (spec.optional && contract.allows_option(spec.name)) classes.push_back(spec.name);
    if (spec.optional || spec.role == Role::side) continue;
    for (const Layout& layout : {Layout{.order = {1, 0}, .blocks{}, .stride_padding{}},
                                 Layout{.order{}, .blocks = {{1, 8}}, .stride_padding{}},
                                 Layout{.order{}, .blocks{}, .stride_padding = {1, 0}}}) {
      if (contract.allows_layout({.name = spec.name, .dims = {2, 2}, .layout = layout},
                                 spec.role)) {
        classes.push_back(spec.name + "." + layout_traits_of(layout)[0]);
      }
    }
  }
}

}  // namespace

Words shape_classes_of(const Case& c) {
  Words classes = traits_of(c);
  classes.push_back("types=" + c.types());
  if (const ParamSpec* list = first_list_of(*c.op)) {
    classes.push_back(rank_class(*list, c.list_length()));
  }
  for (size_t index = 0; index < c.params.size(); ++index) {
    const ParamSpec& spec = c.op->params[index];
    if (spec.kind == ParamKind::choice) classes.push_back(choice_class(spec, c.choice(spec.name)));
    if (has_size_classes(spec) && !c.params[index].empty()) {
      add_size_classes(*c.op, spec, static_cast<int64_t>(c.params[index].back()), classes);
    }
  }
  // Every block class needs more work than this, and most cases have less.
  constexpr double min_block_class_work = 1 << 14;
  if (c.work() < min_block_class_work) return classes;
  for (const BlockClass& block_class : get_block_classes(*c.op)) {
    if (block_class.compute_attainment(c) == 1) classes.push_back(block_class.get_name());
  }
  return classes;
}

Words shape_classes_within(const Contract& contract) {
  const Op& op = contract.op();
  Words classes;
  for (const ParamSpec& spec : op.params) add_param_classes_within(contract, spec, classes);
  for (const std::string_view types : contract.types()) {
    classes.push_back(word("types=", types));
    add_operand_classes_within(contract, types, classes);
  }
  for (const char* option : {"post_ops.eltwise", "post_ops.sum", "post_ops.binary"}) {
    if (op.post_ops && contract.allows_option(option)) classes.emplace_back(option);
  }
  if (op.in_place && contract.allows_option("in_place")) classes.emplace_back("in_place");
  for (const BlockClass& block_class : get_block_classes(op)) {
    if (block_class.is_admitted_by(contract)) classes.push_back(block_class.get_name());
  }
  const std::set distinct(classes.begin(), classes.end());
  return {distinct.begin(), distinct.end()};
}

}  // namespace isadiff
