#include "cases/condition.hpp"

#include <algorithm>
#include <cmath>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/traits.hpp"

namespace isadiff {
namespace {

constexpr std::array<std::pair<std::string_view, Relation>, 4> relations{
    {{"==", Relation::equal},
     {"!=", Relation::not_equal},
     {">=", Relation::at_least},
     {"<=", Relation::at_most}}};

using Names = std::vector<std::string_view>;

void check_aspect(const Condition& condition, const Names& aspects) {
  if (condition.aspect.empty() || std::ranges::contains(aspects, condition.aspect)) return;
  refuse("{} has no .{}", condition.subject, condition.aspect);
}

// `choices` is empty if any word will do.
void check_words(const Condition& condition, std::span<const std::string_view> choices = {}) {
  if (condition.relation >= Relation::at_least || condition.modulus != 0) refuse("use == or !=");
  for (const std::string& word : condition.words) {
    if (!choices.empty() && !word.contains('*')) index_of_name(condition.subject, word, choices);
  }
}

void check_numbers(const Condition& condition) {
  if (condition.numbers.size() != condition.words.size()) refuse("it needs a number");
}

// A condition that means nothing would hold always or never, without a word.
void check_meaning(const Condition& condition, const Op& op) {
  const std::string& subject = condition.subject;
  if (const auto param = std::ranges::find(op.params, subject, &ParamSpec::name);
      param != op.params.end()) {
    check_aspect(condition, param->list ? Names{"rank", "any", "last"} : Names{});
    return param->kind == ParamKind::choice ? check_words(condition, param->choices)
                                            : check_numbers(condition);
  }
  if (subject == "types" || subject == "threads") {
    check_aspect(condition, {});
    return subject == "types" ? check_words(condition) : check_numbers(condition);
  }
  if (subject == "post_ops") {
    check_aspect(condition, {"rank", "any"});
    return condition.aspect == "rank" ? check_numbers(condition)
                                      : check_words(condition, function_names);
  }
  std::vector<std::string> operands = operand_names(op);
  for (size_t position = 0; position < max_post_ops; ++position)
    operands.push_back(post_operand_name(position));
  if (!std::ranges::contains(operands, subject)) {
    Names names{"types", "threads", "post_ops"};
    for (const ParamSpec& spec : op.params) names.push_back(spec.name);
    names.append_range(operands);
    index_of_name("parameter or operand", subject, names);
  }
  check_aspect(condition, {"type", "varies", "layout", "any"});
  if (condition.aspect == "varies" && condition.relation != Relation::equal) refuse("use ==");
  const bool of_values = condition.aspect.empty() || condition.aspect == "any";
  of_values ? check_numbers(condition) : check_words(condition);
}

bool holds_for_param(const Condition& condition, const Case& c, size_t index) {
  const ParamSpec& spec = c.op->params[index];
  const std::vector<double>& values = c.params[index];
  if (spec.kind == ParamKind::choice) return condition.accepts(c.choice(spec.name));
  if (condition.aspect == "rank") return condition.accepts(values.size());
  const DType dtype = spec.kind == ParamKind::real ? DType::f32 : DType::f64;
  const auto accepts = [&](double value) { return condition.accepts(value, dtype); };
  if (condition.aspect == "any") return std::ranges::any_of(values, accepts);
  if (condition.aspect == "last") return values.empty() || accepts(values.back());
  return std::ranges::all_of(values, accepts);
}

bool holds_for_operand(const Condition& condition, const Tensor& tensor) {
  if (condition.aspect == "type") return condition.accepts(name_of(tensor.dtype));
  if (condition.aspect == "layout") {
    // A tag such as "axb" stands for the tag that it expands to at this rank.
    const size_t rank = tensor.dims.size();
    const std::string tag = tag_of(tensor.layout, rank);
    const bool is_listed = std::ranges::any_of(condition.words, [&](const std::string& word) {
      const bool is_abbreviated = word.contains('x') && !word.contains('*') && tag_fits(word, rank);
      return matches_pattern(is_abbreviated ? tag_of(parse_layout(word, rank), rank) : word, tag);
    });
    return is_listed == (condition.relation == Relation::equal);
  }
  if (condition.aspect == "varies") {
    const std::string varying = varying_dims_of(tensor);
    return varying == "none" || std::ranges::any_of(condition.words, [&](const std::string& dims) {
             return dims != "none" && varying.find_first_not_of(dims) == std::string::npos;
           });
  }
  if (!tensor.has_data() || tensor.count() == 0) return true;
  const auto accepts = [&](double value) { return condition.accepts(value, tensor.dtype); };
  const bool is_range = condition.relation >= Relation::at_least && condition.modulus == 0;
  if (const Fill* fill = std::get_if<Fill>(&tensor.data);
      fill && is_range && condition.aspect.empty()) {
    // Avoids generating the values.
    if (accepts(fill->low) && accepts(fill->high) && std::ranges::all_of(fill->specials, accepts))
      return true;
  }
  const std::vector<double> numbers = numbers_of(tensor);
  if (condition.aspect == "any") {
    return std::ranges::any_of(
        numbers, [&](double value) { return std::isfinite(value) && accepts(value); });
  }
  return std::ranges::all_of(numbers,
                             [&](double value) { return std::isnan(value) || accepts(value); });
}

}  // namespace

Condition::Condition(std::string_view text, const Op& op) : text(text), subject(text) {
  const size_t sign = text.find_first_of("=!<>");
  within(fmt::format("condition '{:.80}'", text), [&] {
    if (sign == std::string_view::npos) {
      const std::vector<std::string> traits = trait_names(op);
      subject = traits[index_of_name("trait", text, Names(traits.begin(), traits.end()))];
      return;
    }
    const auto found = std::ranges::find(relations, text.substr(sign, 2),
                                         [](const auto& row) { return row.first; });
    if (found == relations.end()) refuse("use ==, !=, >= or <=");
    relation = found->second;
    words = split(text.substr(sign + 2), "|");
    for (const std::string& word : words) {
      if (const auto number = parse_number(word)) numbers.push_back(*number);
    }
    if (words.empty() || (relation >= Relation::at_least && numbers.size() != 1)) {
      refuse("it needs a value on the right");
    }
    subject = lowercase(subject.substr(0, sign));
    if (const size_t percent = subject.find('%'); percent != std::string::npos) {
      const double divisor = parse_number(subject.substr(percent + 1)).value_or(0);
      if (!(divisor >= 1 && divisor <= INT32_MAX && divisor == std::trunc(divisor)))
        refuse("% needs a positive integer");
      modulus = static_cast<int64_t>(divisor);
      subject.resize(percent);
    }
    if (const size_t dot = subject.find('.'); dot != std::string::npos) {
      constexpr std::array<std::string_view, 6> aspects{"rank", "any",    "last",
                                                        "type", "varies", "layout"};
      aspect = aspects[index_of_name("aspect", subject.substr(dot + 1), aspects)];
      subject.resize(dot);
    }
    // In a layout tag, a capital letter marks a blocked dim.
    if (aspect != "layout") std::ranges::transform(words, words.begin(), lowercase);
    check_meaning(*this, op);
  });
}

bool Condition::accepts(double value, DType dtype) const {
  if (modulus != 0) {
    value = std::fmod(value, modulus);
    if (value < 0) value += modulus;
  }
  const bool is_rounded = modulus == 0 && dtype != DType::f64 && !is_integer(dtype);
  const auto equals = [&](double number) {
    return value == number ||
           (is_rounded && std::isfinite(value) && value == round_to(dtype, number));
  };
  if (relation == Relation::at_least) return value >= numbers[0] || equals(numbers[0]);
  if (relation == Relation::at_most) return value <= numbers[0] || equals(numbers[0]);
  return std::ranges::any_of(numbers, equals) == (relation == Relation::equal);
}

bool Condition::accepts(std::string_view word) const {
  const bool listed = std::ranges::any_of(words, [&](const std::string& pattern) {
    return matches_pattern(pattern, std::string(word));
  });
  return listed == (relation == Relation::equal);
}

bool Condition::holds(const Case& c, std::span<const std::string> traits) const {
  if (relation == Relation::has_trait) return std::ranges::contains(traits, subject);
  if (subject == "types") return accepts(c.types());
  if (subject == "threads") return accepts(c.threads);
  if (subject == "post_ops") {
    const auto accepted = [&](const PostOp& post_op) { return accepts(name_of(post_op.function)); };
    if (aspect == "rank") return accepts(c.post_ops.size());
    return aspect == "any" ? std::ranges::any_of(c.post_ops, accepted)
                           : std::ranges::all_of(c.post_ops, accepted);
  }
  const auto param = std::ranges::find(c.op->params, subject, &ParamSpec::name);
  if (param != c.op->params.end()) return holds_for_param(*this, c, param - c.op->params.begin());
  const Tensor* tensor = c.find(subject);
  return !tensor || holds_for_operand(*this, *tensor);
}

std::vector<Condition> parse_conditions(std::span<const std::string> texts, const Op& op) {
  std::vector<Condition> conditions;
  for (const std::string& text : texts) conditions.emplace_back(text, op);
  return conditions;
}

std::string varying_dims_of(const Tensor& tensor) {
  std::string letters;
  for (size_t dim = 0; dim < tensor.dims.size(); ++dim) {
    if (tensor.dims[dim] > 1) letters += static_cast<char>('a' + dim);
  }
  return letters.empty() ? "none" : letters;
}

}  // namespace isadiff
