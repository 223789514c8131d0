#include "harness/shrink/trigger.hpp"

#include <algorithm>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/traits.hpp"
#include "cases/words.hpp"

namespace isadiff {
namespace {

void check_varying_subject(const std::string& subject, const Op& op) {
  const std::vector<std::string> operands = operand_names(op);
  std::vector<std::string_view> names{"post"};
  names.append_range(operands);
  for (const ParamSpec& spec : op.params) {
    if (spec.kind == ParamKind::size && spec.list) names.push_back(spec.name);
  }
  index_of_name("list or operand", subject, names);
}

void check_value_class_name(const std::string& name) {
  std::vector<std::string_view> names{Need::specific_values_text};
  for (size_t index = 0; index < get_value_class_count(); ++index)
    names.push_back(get_value_class_name(index));
  index_of_name("value class", name, names);
}

}  // namespace

const std::vector<std::string>& CaseFeatures::get_traits() const {
  if (!traits_) {
    traits_ = traits_of(strip_data(case_));
    std::erase(*traits_, "implementations");
  }
  return *traits_;
}

ValueClasses CaseFeatures::get_value_classes() const {
  if (!value_classes_) value_classes_ = classify_values(case_);
  return *value_classes_;
}

std::string get_layout_operand(const std::string& trait) {
  for (const std::string_view suffix : {".permuted", ".padded", ".strided", ".blocked"}) {
    if (trait.ends_with(suffix)) return trait.substr(0, trait.size() - suffix.size());
  }
  return "";
}

Need::Need(std::string_view text, const Op& op) : text(text) {
  constexpr std::string_view varying_infix = ".varying>=";
  const std::string lower = lowercase(text);
  if (lower == specific_values_text) {
    kind = Kind::specific_values;
  } else if (const std::optional<size_t> index = find_value_class(lower)) {
    kind = Kind::value_class;
    value_class = *index;
  } else if (lower.starts_with("values.")) {
    check_value_class_name(lower);
  } else if (const size_t infix = lower.find(varying_infix); infix != std::string::npos) {
    kind = Kind::varying_count;
    subject = lower.substr(0, infix);
    within(fmt::format("condition '{:.80}'", text), [&] {
      check_varying_subject(subject, op);
      min_count = parse_integer(lower.substr(infix + varying_infix.size()), 1, max_rank);
    });
  } else {
    subject = condition.emplace(text, op).subject;
  }
}

bool Need::holds(const CaseFeatures& features) const {
  switch (kind) {
    case Kind::condition:
      if (condition->relation != Relation::has_trait)
        return condition->holds(features.get_case(), {});
      return subject == "implementations" || std::ranges::contains(features.get_traits(), subject);
    case Kind::value_class:
      return features.get_value_classes() >> value_class & 1;
    case Kind::specific_values:
      return !features.has_plain_data();
    case Kind::varying_count:
      return count_varying(features.get_case(), subject) >= min_count;
  }
  std::unreachable();
}

Trigger::Trigger(std::span<const std::string> texts, const Op& op) {
  for (const std::string& text : texts) needs.emplace_back(text, op);
}

bool Trigger::holds(const CaseFeatures& features) const {
  return std::ranges::all_of(needs, [&](const Need& need) { return need.holds(features); });
}

bool Trigger::depends_on_values() const {
  return std::ranges::any_of(needs, &Need::is_about_values);
}

ValueClasses Trigger::get_value_classes() const {
  ValueClasses classes = 0;
  for (const Need& need : needs) {
    if (need.kind == Need::Kind::value_class) classes |= get_implied_classes(need.value_class);
  }
  return classes;
}

bool Trigger::has_subject(std::string_view subject) const {
  return std::ranges::contains(needs, subject, &Need::subject);
}

std::set<std::string> Trigger::list_layout_operands() const {
  std::set<std::string> operands;
  for (const Need& need : needs) operands.insert(get_layout_operand(need.text));
  operands.erase("");
  return operands;
}

std::vector<std::string> Trigger::to_strings() const {
  std::vector<std::string> texts;
  for (const Need& need : needs) texts.push_back(need.text);
  return texts;
}

bool meets_any_trigger(std::span<const Trigger* const> triggers, const CaseFeatures& features) {
  return std::ranges::any_of(triggers,
                             [&](const Trigger* trigger) { return trigger->holds(features); });
}

std::vector<const Trigger*> list_unmet_triggers(std::span<const Trigger* const> triggers,
                                                const CaseFeatures& features) {
  std::vector<const Trigger*> unmet(std::from_range, triggers);
  std::erase_if(unmet, [&](const Trigger* trigger) { return trigger->holds(features); });
  return unmet;
}

int64_t count_varying(const Case& c, std::string_view subject) {
  const auto count_above = [](const auto& sizes, double limit) {
    return std::ranges::count_if(sizes, [=](double size) { return size > limit; });
  };
  const auto spec = std::ranges::find(c.op->params, subject, &ParamSpec::name);
  if (spec != c.op->params.end())
    return count_above(c.params[spec - c.op->params.begin()], spec->simplest);
  int64_t count = 0;
  for (const Tensor& tensor : c.tensors) {
    if (get_trait_operand_name(tensor.name) == subject)
      count = std::max<int64_t>(count, count_above(tensor.dims, 1));
  }
  return count;
}

std::string get_trait_operand_name(const std::string& operand_name) {
  return operand_name.starts_with("post") ? "post" : operand_name;
}

}  // namespace isadiff
