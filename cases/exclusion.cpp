#include "cases/exclusion.hpp"

#include <algorithm>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/traits.hpp"

namespace isadiff {
namespace {

constexpr std::string_view exclusion_prefix = "not(";

bool is_exclusion_word(std::string_view word) { return word.starts_with(exclusion_prefix); }

bool refers_to_absent_operand(const Condition& condition, const Case& c) {
  constexpr std::array<std::string_view, 3> case_subjects{"types", "threads", "post_ops"};
  return condition.relation != Relation::has_trait &&
         !std::ranges::contains(case_subjects, condition.subject) &&
         !std::ranges::contains(c.op->params, condition.subject, &ParamSpec::name) &&
         !c.find(condition.subject);
}

}  // namespace

Exclusion::Exclusion(std::string_view text, const Op& op) : text(text) {
  within(fmt::format("exclusion '{:.80}'", text), [&] {
    if (is_exclusion_word(text) && text.ends_with(')')) {
      const std::string_view list =
          text.substr(exclusion_prefix.size(), text.size() - exclusion_prefix.size() - 1);
      conditions = parse_conditions(split(list, ","), op);
    }
    if (conditions.empty()) refuse("write not(CONDITION,CONDITION,...), without spaces");
  });
}

bool Exclusion::matches(const Case& c) const {
  // Traits scan the operands' data, so they are computed only if every other condition holds.
  std::vector<std::string_view> required_traits;
  for (const Condition& condition : conditions) {
    if (condition.relation == Relation::has_trait) {
      required_traits.push_back(condition.subject);
    } else if (refers_to_absent_operand(condition, c) || !condition.holds(c, {})) {
      return false;
    }
  }
  if (required_traits.empty()) return true;
  const std::vector<std::string> traits = traits_of(c);
  return std::ranges::all_of(required_traits, [&](std::string_view trait) {
    return std::ranges::contains(traits, trait);
  });
}

std::vector<Exclusion> parse_exclusions(std::string_view limits, const Op& op) {
  std::vector<Exclusion> exclusions;
  for (const std::string& word : split(limits)) {
    if (is_exclusion_word(word)) exclusions.emplace_back(word, op);
  }
  return exclusions;
}

std::vector<std::string> split_without_exclusions(std::string_view limits) {
  std::vector<std::string> words = split(limits);
  std::erase_if(words, is_exclusion_word);
  return words;
}

}  // namespace isadiff
