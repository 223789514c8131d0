#include "harness/triage/reduction.hpp"

#include <algorithm>

#include "generators/edit.hpp"
#include "harness/shrink/violations.hpp"

namespace isadiff {
namespace {

uint64_t hash_without_implementation(Case c) {
  c.implementation.clear();
  c.implementation_index = 0;
  return hash_case(c);
}

// A library reaches one implementation from several layouts, and no edit leads from one of them to
// another. Operands whose layout the trigger names keep theirs.
std::optional<Case> copy_unneeded_layouts(const Case& c, const Witness& witness) {
  return edited(c, [&](Case& changed) {
    for (Tensor& tensor : changed.tensors) {
      const Tensor* model = witness.c.find(tensor.name);
      const auto names_layout = [&](const Need& need) {
        return need.subject.starts_with(get_trait_operand_name(tensor.name) + ".");
      };
      if (model && model->dims.size() == tensor.dims.size() &&
          std::ranges::none_of(witness.trigger.needs, names_layout))
        tensor.layout = model->layout;
    }
  });
}

// Options can need each other: without a scale an 8-bit output rounds the error away, and with one
// it saturates unless a post-op follows. This removes all that the witness lacks at once, and keeps
// the sizes and layouts.
std::optional<Case> remove_extra_options(const Case& c, const Witness& witness) {
  const Case& model = witness.c;
  return edited(c, [&](Case& changed) {
    for (size_t position = changed.post_ops.size(); position-- > 0;) {
      const auto has_same_kind = [function =
                                      changed.post_ops[position].function](const PostOp& other) {
        return is_eltwise(other.function) == is_eltwise(function) &&
               is_binary(other.function) == is_binary(function);
      };
      if (std::ranges::none_of(model.post_ops, has_same_kind)) remove_post_op(changed, position);
    }
    for (const OperandSpec& spec : c.operand_specs()) {
      if (spec.optional && !model.find(spec.name)) remove_operand(changed, spec.name);
    }
    for (size_t param = 0; param < c.params.size(); ++param) {
      const ParamKind kind = c.op->params[param].kind;
      if (kind == ParamKind::real || kind == ParamKind::choice)
        changed.params[param] = model.params[param];
    }
    set_main_types(changed, model.types());
  });
}

// An out-of-bounds access depends on byte counts, which many minimal shapes share.
std::optional<Case> copy_witness_sizes(const Case& c, const Witness& witness) {
  if (c.list_length() != witness.c.list_length()) return std::nullopt;
  return edit_within_budget(c, [&](Case& changed) {
    for (size_t param = 0; param < c.params.size(); ++param) {
      if (c.op->params[param].kind == ParamKind::size)
        changed.params[param] = witness.c.params[param];
    }
  });
}

// The values of the witness, repeated. They keep failing where a smaller problem lost its own.
Case copy_witness_values(Case c, const Witness& witness) {
  for (Tensor& tensor : c.tensors) {
    const Tensor* model = witness.c.find(tensor.name);
    if (!tensor.has_data() || !model || !model->has_data() || model->count() == 0) continue;
    const std::vector<double> source = numbers_of(*model);
    std::vector<double> values(tensor.count());
    for (size_t index = 0; index < values.size(); ++index)
      values[index] = source[index % source.size()];
    tensor.data = make_values(tensor.dtype, values);
  }
  return c;
}

class Reducer {
 public:
  Reducer(const Contract& contract, const ExistingBugs& existing)
      : contract_(contract), existing_(existing), triggers_(existing.get_triggers()) {}

  Reduction reduce(Shrinker shrinker) {
    for (bool has_left_trigger = true; has_left_trigger;) {
      while (leave_any_trigger(shrinker)) continue;
      has_left_trigger = false;
      for (const Witness* witness : existing_.witnesses) {
        if (!is_inside(witness->trigger, shrinker)) continue;
        Shrinker inside = shrinker;
        const bool has_reduced = reduce_inside(inside, *witness);
        // A condition that takes several edits to remove from the original takes one by now.
        has_left_trigger = leave_trigger(inside, witness->trigger);
        if (has_left_trigger) {
          shrinker = std::move(inside);
          break;
        }
        if (has_reduced) return {witness, std::move(inside)};
      }
    }
    shrinker.set_filter(make_entry_guard(shrinker, nullptr));
    shrinker.shrink_problem();
    return {nullptr, std::move(shrinker)};
  }

 private:
  bool is_inside(const Trigger& trigger, const Shrinker& shrinker) const {
    return !std::ranges::contains(left_triggers_, &trigger) &&
           trigger.holds(shrinker.get_features());
  }

  // Rejects candidates inside `excluded`, or inside a trigger that the current case does not meet.
  Shrinker::Predicate make_entry_guard(const Shrinker& shrinker, const Trigger* excluded) const {
    std::vector<const Trigger*> forbidden = list_unmet_triggers(triggers_, shrinker.get_features());
    if (excluded) forbidden.push_back(excluded);
    return [forbidden](const CaseFeatures& candidate) {
      return !meets_any_trigger(forbidden, candidate);
    };
  }

  // Returns whether the failure survives the removal of some condition, and if so adopts that case.
  bool leave_trigger(Shrinker& shrinker, const Trigger& trigger) {
    shrinker.set_filter(make_entry_guard(shrinker, &trigger));
    bool has_left = trigger.depends_on_values() && shrinker.try_plain_data();
    if (!has_left) {
      for (std::vector<Case>& variants :
           make_violating_cases(shrinker.get_best(), trigger, contract_)) {
        for (Case& variant : variants)
          has_left = has_left || shrinker.try_candidate(std::move(variant));
      }
    }
    if (has_left) left_triggers_.push_back(&trigger);
    return has_left;
  }

  bool leave_any_trigger(Shrinker& shrinker) {
    return std::ranges::any_of(triggers_, [&](const Trigger* trigger) {
      return is_inside(*trigger, shrinker) && leave_trigger(shrinker, *trigger);
    });
  }

  bool reduce_inside(Shrinker& shrinker, const Witness& witness) const {
    const auto has_reduced = [&] {
      return reduces_to(shrinker.get_features(), witness, SizeSlack::some);
    };
    // Inside the trigger of another bug every candidate would fail, whatever it has lost.
    std::vector<const Trigger*> forbidden = list_unmet_triggers(triggers_, shrinker.get_features());
    forbidden = list_unmet_triggers(forbidden, witness.get_features());
    shrinker.set_filter([&witness, forbidden](const CaseFeatures& candidate) {
      return witness.trigger.holds(candidate) && !meets_any_trigger(forbidden, candidate);
    });
    shrinker.set_goal(
        [&](const CaseFeatures& best) { return reduces_to(best, witness, SizeSlack::none); });
    shrinker.shrink_problem();
    if (!has_reduced() &&
        shrinker.try_candidate(copy_unneeded_layouts(shrinker.get_best(), witness)))
      shrinker.shrink_problem();
    if (!has_reduced() && witness.trigger.get_value_classes() != 0 &&
        shrinker.try_candidate(copy_witness_values(shrinker.get_best(), witness), {}))
      shrinker.shrink_problem();
    if (!has_reduced() && !witness.trigger.depends_on_values() &&
        shrinker.try_candidate(remove_extra_options(shrinker.get_best(), witness),
                               {.all_inputs = true}))
      shrinker.shrink_problem();
    if (!has_reduced() && witness.signature.has_specific_symptom() &&
        shrinker.try_candidate(copy_witness_sizes(shrinker.get_best(), witness)))
      shrinker.shrink_problem();
    shrinker.set_goal({});
    return has_reduced();
  }

  const Contract& contract_;
  const ExistingBugs& existing_;
  const std::vector<const Trigger*> triggers_;
  std::vector<const Trigger*> left_triggers_;
};

}  // namespace

std::vector<const Trigger*> ExistingBugs::get_triggers() const {
  std::vector<const Trigger*> triggers = lines;
  for (const Witness* witness : witnesses) triggers.push_back(&witness->trigger);
  return triggers;
}

Reduction reduce_failure(const Case& failing, const Contract& contract, Probe& probe,
                         const ExistingBugs& existing) {
  const Shrinker shrinker(failing, contract, probe);
  for (const Witness* witness : existing.witnesses) {
    if (witness->c.params == failing.params &&
        hash_without_implementation(witness->c) == hash_without_implementation(failing))
      return {witness, shrinker};
  }
  Reduction reduction = Reducer(contract, existing).reduce(shrinker);
  // A removal that was never run has not been shown to pass.
  if (probe.is_exhausted()) reduction.match = nullptr;
  return reduction;
}

}  // namespace isadiff
