#include "cases/contract.hpp"

#include <algorithm>

#include "cases/contract_validation.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/traits.hpp"

namespace isadiff {
namespace {

constexpr std::array<std::string_view, 6> layout_words{"permuted", "padded", "strided",
                                                       "blocked",  "any",    "*"};

// "f32f32f32" and "f32" are one combination.
std::string spelled_out(std::string_view types, const Op& op) {
  if (parse_dtypes(types).size() > 1) return std::string(types);
  size_t count = 2;
  for (const std::string_view other : op.types) count = std::max(count, parse_dtypes(other).size());
  return join(std::vector(count, std::string(types)), "");
}

std::vector<std::string_view> parse_types(const std::string& text, const Op& op) {
  const std::vector<std::string> patterns =
      split(text.find_first_not_of(" \t\r\n") == std::string::npos ? "f32" : lowercase(text));
  for (const std::string& pattern : patterns) {
    const auto matches = [&](std::string_view types) {
      return types_match({&pattern, 1}, types, op);
    };
    if (std::ranges::none_of(op.types, matches))
      index_of_name("combination of types", pattern, op.types);
  }
  std::vector<std::string_view> accepted = op.types;
  std::erase_if(accepted,
                [&](std::string_view types) { return !types_match(patterns, types, op); });
  return accepted;
}

}  // namespace

bool types_match(std::span<const std::string> patterns, std::string_view types, const Op& op) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return pattern == types || matches_pattern(pattern, spelled_out(types, op));
  });
}

bool is_layout_kind(std::string_view word) { return std::ranges::contains(layout_words, word); }

Contract::Contract(const Op& op, ContractText text)
    : op_(&op),
      text_(std::move(text)),
      types_(parse_types(text_.types, op)),
      options_(split(lowercase(text_.options))),
      limits_(parse_conditions(split_without_exclusions(text_.limits), op)),
      exclusions_(parse_exclusions(text_.limits, op)),
      accuracy_(text_.accuracy) {
  for (const std::string& word : split(text_.layouts)) {
    const size_t equals = word.find('=');
    if (equals == std::string::npos) {
      layouts_[""].emplace_back(layout_words[index_of_name("kind of layout", word, layout_words)]);
    } else {
      for (const std::string& tag : split(word.substr(equals + 1), "|")) {
        layouts_[lowercase(word.substr(0, equals))].push_back(
            is_layout_kind(lowercase(tag)) ? lowercase(tag) : tag);
      }
    }
  }
  validate_contract(*this);
}

Contract Contract::widest(const Op& op) {
  return {op, {.types = "*", .options = "*", .layouts = "* post*=*"}};
}

bool Contract::allows_option(const std::string& option) const {
  bool allowed = false;
  for (const std::string& word : options_) {
    const std::string pattern = word.substr(word.starts_with('-') ? 1 : 0);
    if (matches_pattern(pattern, option) || option.starts_with(pattern + ".")) {
      allowed = !word.starts_with('-');
    }
  }
  return allowed;
}

std::vector<Layout> Contract::listed_layouts(const Tensor& tensor) const {
  std::vector<Layout> listed;
  for (const auto& [operand, words] : layouts_) {
    if (!matches_pattern(operand, tensor.name)) continue;
    for (const std::string& word : words) {
      if (is_layout_kind(word)) continue;
      if (!tag_fits(word, tensor.dims.size())) continue;
      listed.push_back(parse_layout(word, tensor.dims.size()));
    }
  }
  return listed;
}

bool Contract::allows_layout(const Tensor& tensor, Role role) const {
  const std::vector<std::string>* words = nullptr;
  for (const auto& [operand, listed] : layouts_) {
    if (operand.empty() ? role != Role::side : matches_pattern(operand, tensor.name))
      words = &listed;
  }
  if (words && std::ranges::contains(*words, "*")) return true;
  const auto allowed = [&](const std::string& trait) {
    return words && std::ranges::contains(*words, trait);
  };
  Layout layout = tensor.layout;
  if (std::ranges::contains(layout_traits_of(layout), "strided") && !allowed("strided"))
    return false;
  if (allowed("padded") || allowed("strided")) layout.stride_padding.clear();
  const std::vector<Layout> listed = listed_layouts(tensor);
  if (std::ranges::contains(listed, layout)) return true;
  // Listing tags leaves out the plain layout, unless it is among them.
  if (layout == Layout{}) return listed.empty() || allowed("permuted");
  return std::ranges::all_of(layout_traits_of(layout), allowed);
}

std::optional<std::string> Contract::objection(const Case& c) const {
  if (c.op != op_) return fmt::format("takes no {}", c.op->name);
  if (!std::ranges::contains(types_, c.types())) return "takes no " + c.types();
  const std::vector<std::string> options = options_of(c);
  for (const std::string& option : options) {
    if (option == "threads" && allows_option("threads_on_request")) continue;
    // A case may name an implementation of another library.
    if (option != "implementations" && !allows_option(option)) return "takes no " + option;
  }
  for (const OperandSpec& spec : c.operand_specs()) {
    const Tensor* tensor = c.find(spec.name);
    // "any" is a permission, which a kernel need not use.
    if (tensor && !tensor->layout.any && !allows_layout(*tensor, spec.role)) {
      return "takes no such layout of " + spec.name;
    }
    if (tensor && tensor->layout.any && !allows_layout(*tensor, spec.role) &&
        !allows_layout({.name = spec.name, .dims = tensor->dims}, spec.role)) {
      return "takes no row-major " + spec.name;
    }
  }
  for (const Condition& limit : limits_) {
    const bool is_trait = limit.relation == Relation::has_trait;
    if (!limit.holds(c, is_trait ? traits_of(c) : std::vector<std::string>()))
      return "needs " + limit.text;
  }
  for (const Exclusion& exclusion : exclusions_) {
    if (exclusion.matches(c)) return "excluded by " + exclusion.text;
  }
  for (const Case& call : c.earlier) {
    if (auto objection_to_call = objection(call)) return objection_to_call;
  }
  return std::nullopt;
}

}  // namespace isadiff
