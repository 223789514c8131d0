#include "cases/accuracy.hpp"

#include <cmath>
#include <utility>

#include "cases/case.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

// Returns the canonical spelling. Throws InputError unless `name` is "*" or an eltwise function.
std::string parse_function_name(const std::string& name) {
  if (name == "*") return name;
  const auto names = std::span(function_names).first(std::to_underlying(Function::sum));
  return std::string(names[index_of_name("function", name, names)]);
}

}  // namespace

Accuracy::Accuracy(std::string_view text) {
  for (const std::string& word : split(text)) {
    const std::vector<std::string> parts = split(word, ":");
    const auto number = [&](size_t index) { return parse_number(parts[index]).value_or(-1); };
    const Allowance allowance{parts.size() > 1 ? number(1) : -1, parts.size() > 2 ? number(2) : 0};
    if (parts.size() > 3 || !(allowance.ulps >= 0 && allowance.absolute >= 0) ||
        !std::isfinite(allowance.ulps + allowance.absolute)) {
      refuse("accuracy '{}': write function:ulps or function:ulps:absolute", word);
    }
    within(fmt::format("accuracy '{}'", word), [&] {
      const auto [entry, is_new] = declared_.try_emplace(parse_function_name(parts[0]), allowance);
      if (!is_new && entry->second != allowance) refuse("{} is declared twice", entry->first);
    });
  }
}

Accuracy::Allowance Accuracy::get_named_allowance(std::string_view function) const {
  const auto found = declared_.find(function);
  return found == declared_.end() ? Allowance() : found->second;
}

Accuracy::Allowance Accuracy::of(std::string_view function, Allowance usual) const {
  auto found = declared_.find(function);
  if (found == declared_.end()) found = declared_.find("*");
  return found == declared_.end() ? usual : found->second;
}

}  // namespace isadiff
