#include "harness/triage/condition_lines.hpp"

#include <algorithm>

namespace isadiff {
namespace {

// Does `listed` exclude the cases that lack `trait`?
bool implies_trait(const Need& listed, const std::string& trait) {
  const std::string& subject = listed.subject;
  const std::string operand = trait.substr(0, trait.find('.'));
  const bool is_layout_of_operand = listed.condition && listed.condition->aspect == "layout" &&
                                    get_trait_operand_name(subject) == operand;
  return subject == trait || subject.starts_with(trait + ".") || is_layout_of_operand ||
         (trait == operand + ".varying" && subject == operand) ||
         (trait == operand + ".padded" && subject == operand + ".strided") ||
         (trait == "post_ops.binary" && subject.starts_with("post.")) ||
         (operand == "post_ops" && subject == "post_ops") ||
         (trait == "empty" && listed.text.ends_with("==0"));
}

bool implies_value_need(const Trigger& line, const Need& need, const Op& op) {
  const auto bounds_operand_values = [&](const Need& listed) {
    return listed.condition && !listed.is_trait() && listed.subject != "types" &&
           listed.subject != "threads" && listed.subject != "post_ops" &&
           !std::ranges::contains(op.params, listed.subject, &ParamSpec::name) &&
           (listed.condition->aspect.empty() || listed.condition->aspect == "any");
  };
  if (std::ranges::any_of(line.needs, bounds_operand_values)) return true;
  return need.kind == Need::Kind::specific_values
             ? line.depends_on_values()
             : line.get_value_classes() >> need.value_class & 1;
}

// Does every size or rank that `line` admits satisfy `condition`?
bool implies_size_condition(const Trigger& line, const Condition& condition,
                            const ParamSpec& spec) {
  const bool is_rank = condition.aspect == "rank";
  const auto admits = [&](double value) {
    return std::ranges::all_of(line.needs, [&](const Need& listed) {
      if (!listed.condition || listed.subject != condition.subject) return true;
      if (listed.is_trait()) return is_rank ? value > 0 : value != spec.simplest;
      return (listed.condition->aspect == "rank") != is_rank || listed.condition->accepts(value);
    });
  };
  const double first = is_rank ? 0 : spec.simplest;
  const double last = is_rank ? max_rank : std::ranges::max(condition.numbers) + 256;
  for (double value = first; value <= last; ++value) {
    if (admits(value) && !condition.accepts(value)) return false;
  }
  return true;
}

bool implies_need(const Trigger& line, const Need& need, const Op& op) {
  if (need.is_about_values()) return implies_value_need(line, need, op);
  const auto is_listed = [&](const auto& predicate) {
    return std::ranges::any_of(line.needs, predicate);
  };
  if (need.is_trait())
    return is_listed([&](const Need& listed) { return implies_trait(listed, need.subject); });
  const auto spec = std::ranges::find(op.params, need.subject, &ParamSpec::name);
  if (need.condition && spec != op.params.end() && spec->kind == ParamKind::size)
    return implies_size_condition(line, *need.condition, *spec);
  // A line cannot list that an option is absent, as "beta==0" says.
  if (need.condition && spec != op.params.end() && spec->optional &&
      need.condition->accepts(spec->simplest) && spec->kind == ParamKind::real)
    return true;
  return is_listed([&](const Need& listed) {
    return listed.subject == need.subject || listed.subject == need.subject + ".varying" ||
           (need.subject == "types" && listed.condition && listed.condition->aspect == "type");
  });
}

}  // namespace

bool lists_all_needs(const Trigger& line, const Witness& witness) {
  const ValueClasses classes = witness.trigger.get_value_classes() | classify_values(witness.c);
  return line.holds(CaseFeatures(witness.c, false, classes)) &&
         std::ranges::all_of(witness.trigger.needs, [&](const Need& need) {
           return implies_need(line, need, *witness.c.op);
         });
}

}  // namespace isadiff
