#include "harness/shrink/violations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "generators/conform.hpp"
#include "generators/edit.hpp"
#include "harness/shrink/probe.hpp"

namespace isadiff {
namespace {

constexpr size_t max_variants_per_need = 3;

Edit make_edit(std::function<void(Case&)> change) {
  return [change = std::move(change)](const Case& c) { return edited(c, change); };
}

// Alternatives for the last post-op whose function is not the simplest of its kind.
std::vector<Alternative> list_post_op_alternatives(const Case& c) {
  std::vector<Alternative> alternatives;
  for (size_t position = c.post_ops.size(); position-- > 0 && alternatives.empty();) {
    const Function current = c.post_ops[position].function;
    if (current == Function::sum || current == Function::relu || current == Function::add) continue;
    for (size_t index = 0; index < function_names.size(); ++index) {
      const auto function = static_cast<Function>(index);
      if (is_eltwise(function) != is_eltwise(current) || function == Function::sum) continue;
      alternatives.push_back({std::string(name_of(function)), make_edit([=](Case& changed) {
                                changed.post_ops.at(position).function = function;
                              })});
    }
  }
  return alternatives;
}

std::optional<double> find_violating_size(const Condition& condition, const ParamSpec& spec,
                                          double size, int direction, const Contract& contract) {
  constexpr int max_distance = 256;
  if (condition.modulus == 0 && condition.relation >= Relation::at_least) {
    if ((condition.relation == Relation::at_least) != (direction < 0)) return std::nullopt;
    size = condition.numbers[0];
  }
  for (int distance = 1; distance <= max_distance; ++distance) {
    const double candidate = size + direction * distance;
    if (candidate < std::min(spec.simplest, size)) break;
    if (!condition.accepts(candidate) && nearest_allowed(contract, spec, candidate) == candidate)
      return candidate;
  }
  return std::nullopt;
}

std::vector<Case> violate_size_need(const Case& c, const Condition& condition,
                                    const Contract& contract) {
  const auto spec = std::ranges::find(c.op->params, condition.subject, &ParamSpec::name);
  const size_t param = spec - c.op->params.begin();
  std::vector<Case> variants;
  for (const int direction : {-1, 1}) {
    std::vector<double> sizes = c.params[param];
    for (double& size : sizes) {
      if (!condition.accepts(size)) continue;
      size = find_violating_size(condition, *spec, size, direction, contract).value_or(size);
    }
    std::optional<Case> variant =
        edit_within_budget(c, [&](Case& changed) { changed.params[param] = sizes; });
    if (variant && !condition.holds(*variant, {})) variants.push_back(std::move(*variant));
  }
  return variants;
}

// Every single step that may remove a need which is not about values or one size.
std::vector<Edit> list_removal_edits(const Case& c, const Trigger& trigger,
                                     const Contract& contract) {
  std::vector<Edit> edits = option_edits(c, contract);
  edits.append_range(layout_edits(c, contract));
  for (size_t entry = 0; entry < c.list_length(); ++entry)
    edits.emplace_back([=](const Case& call) { return without_list_entry(call, entry); });
  for (size_t param = 0; param < c.params.size(); ++param) {
    const ParamSpec& spec = c.op->params[param];
    if (spec.kind != ParamKind::size) continue;
    for (size_t entry = 0; entry < c.params[param].size(); ++entry) {
      if (c.params[param][entry] == spec.simplest) continue;
      edits.push_back(make_edit([=, simplest = spec.simplest](Case& changed) {
        changed.params[param][entry] = simplest;
      }));
    }
  }
  if (!c.earlier.empty())
    edits.push_back(make_edit([](Case& changed) { changed.earlier.clear(); }));
  for (const Need& need : trigger.needs) {
    if (!need.condition || need.condition->relation == Relation::has_trait) continue;
    for (Alternative& alternative : list_alternatives(c, need.subject, contract))
      edits.push_back(std::move(alternative.edit));
  }
  return edits;
}

// An edit that violates some need, with the number of needs and traits that it loses.
struct Removal {
  Edit edit;
  std::vector<bool> violates;  // By need.
  std::pair<int64_t, int64_t> loss;
};

std::vector<Removal> rank_removals(const Case& c, const Trigger& trigger,
                                   const Contract& contract) {
  const Case problem = strip_data(c);
  const int64_t trait_count = std::ssize(CaseFeatures(problem, false).get_traits());
  std::vector<Removal> removals;
  std::set<uint64_t> seen;
  for (Edit& edit : list_removal_edits(problem, trigger, contract)) {
    const std::optional<Case> variant = edit(problem);
    if (!variant || !seen.insert(hash_case(*variant)).second) continue;
    const CaseFeatures features(*variant, false, ~ValueClasses{0});
    std::vector<bool> violates;
    for (const Need& need : trigger.needs) violates.push_back(!need.holds(features));
    const int64_t violation_count = std::ranges::count(violates, true);
    if (violation_count == 0 || contract.objection(*variant)) continue;
    removals.push_back({std::move(edit),
                        std::move(violates),
                        {violation_count, trait_count - std::ssize(features.get_traits())}});
  }
  std::ranges::stable_sort(removals, {}, &Removal::loss);
  return removals;
}

}  // namespace

std::vector<Alternative> list_alternatives(const Case& c, std::string_view subject,
                                           const Contract& contract) {
  if (subject == "post_ops") return list_post_op_alternatives(c);
  std::vector<Alternative> alternatives;
  if (subject == "types") {
    for (const std::string_view types : contract.types()) {
      alternatives.push_back(
          {std::string(types), make_edit([=](Case& changed) { set_main_types(changed, types); })});
    }
  }
  const auto spec = std::ranges::find(c.op->params, subject, &ParamSpec::name);
  if (spec == c.op->params.end()) return alternatives;
  const std::string_view name = spec->name;
  for (const std::string_view choice : spec->choices) {
    alternatives.push_back(
        {std::string(choice), make_edit([=](Case& changed) { changed.set_choice(name, choice); })});
  }
  if (spec->kind != ParamKind::real) return alternatives;
  for (const double value : std::set{c.real(name), -3.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 3.0}) {
    alternatives.push_back(
        {fmt::format("{}", value), make_edit([=](Case& changed) { changed.set(name, value); })});
  }
  return alternatives;
}

bool is_size_need(const Need& need, const Op& op) {
  if (!need.condition || need.condition->relation == Relation::has_trait) return false;
  const auto spec = std::ranges::find(op.params, need.subject, &ParamSpec::name);
  return spec != op.params.end() && spec->kind == ParamKind::size &&
         need.condition->aspect != "rank";
}

std::vector<std::vector<Case>> make_violating_cases(const Case& c, const Trigger& trigger,
                                                    const Contract& contract) {
  std::vector<std::vector<Case>> variants(trigger.needs.size());
  std::optional<std::vector<Removal>> removals;
  for (size_t index = 0; index < variants.size(); ++index) {
    const Need& need = trigger.needs[index];
    if (need.kind == Need::Kind::specific_values) continue;
    if (need.kind == Need::Kind::value_class) {
      variants[index].push_back(remove_value_classes(c, 1U << need.value_class));
    } else if (is_size_need(need, *c.op)) {
      variants[index] = violate_size_need(c, *need.condition, contract);
    } else {
      if (!removals) removals = rank_removals(c, trigger, contract);
      // Variants with the same loss are alike, and a library may reject them all: it often needs
      // src and dst to change their layouts together.
      std::map<std::pair<int64_t, int64_t>, int> counts_by_loss;
      for (const Removal& removal : *removals) {
        if (!removal.violates[index] || variants[index].size() == max_variants_per_need) continue;
        if (++counts_by_loss[removal.loss] > 2) continue;
        if (std::optional<Case> variant = removal.edit(c))
          variants[index].push_back(std::move(*variant));
      }
    }
  }
  return variants;
}

}  // namespace isadiff
