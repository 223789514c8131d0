#include "harness/cli/tolerance_options.hpp"

#include <algorithm>
#include <cstdlib>

#include "cases/input_error.hpp"
#include "cases/json_field.hpp"
#include "cases/text.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

std::string variable_of(const ToleranceSetting& setting) {
  std::string name = fmt::format("ISADIFF_{}", setting.name);
  std::ranges::transform(name, name.begin(), [](char letter) { return std::toupper(letter); });
  return name;
}

std::string text_of_variable(const std::string& name) {
  const char* text = std::getenv(name.c_str());
  return text == nullptr ? "" : text;
}

// `argument` is a file name, or the JSON text itself.
ToleranceRules load_tolerance_rules(const std::string& argument, bool is_inherited) {
  const std::string origin = is_inherited ? "ISADIFF_TOLERANCES" : "--tolerances";
  if (argument.starts_with("[{"))
    return within(origin,
                  [&] { return ToleranceRules::parse(JsonField::parse(argument), origin); });
  ToleranceRules rules;
  JsonField::read_file(argument, [&](const JsonField& root) {
    rules = ToleranceRules::parse(root, origin + (is_inherited ? "=" : " ") + argument);
  });
  return rules;
}

}  // namespace

void ToleranceOptions::declare(Options& options) {
  for (const ToleranceSetting& setting : tolerance_settings) {
    const auto parse = [this, &setting](const std::string& text) {
      flags_.*setting.field = setting.parse(text);
    };
    options.custom(setting.get_flag().c_str(), "X", parse, setting.help);
  }
  options.custom(
      "--tolerances", "FILE", [this](const std::string& file) { file_ = file; },
      "Tolerances per op, type, target and tier");
}

std::string ToleranceOptions::file() const {
  if (flags_.has_limits()) return "";
  return file_.empty() ? text_of_variable("ISADIFF_TOLERANCES") : file_;
}

std::optional<double> ToleranceOptions::read_variable(const ToleranceSetting& setting) const {
  const bool is_replaced = setting.is_limit() ? flags_.has_limits() || !file_.empty()
                                              : (flags_.*setting.field).has_value();
  const std::string name = variable_of(setting);
  const std::string text = text_of_variable(name);
  if (is_replaced || text.empty()) return std::nullopt;
  return within(name, [&] { return setting.parse(text); });
}

ToleranceRules ToleranceOptions::read_rules() const {
  ToleranceRules rules;
  if (!file().empty()) rules = load_tolerance_rules(file(), file_.empty());
  for (const ToleranceSetting& setting : tolerance_settings) {
    Tolerance variable;
    variable.*setting.field = read_variable(setting);
    if (variable.*setting.field) rules.add(variable, variable_of(setting));
  }
  if (flags_ != Tolerance()) rules.add(flags_, "the command line");
  return rules;
}

ToleranceRules ToleranceOptions::rules() const {
  if (flags_.has_limits() && !file_.empty()) {
    load_tolerance_rules(file_, false);  // Rejects an invalid file even though it is replaced.
    fmt::print(stderr, "isadiff: {} replaces all of --tolerances {}\n", format_limits(flags_),
               printable(file_));
  }
  return read_rules();
}

std::string ToleranceOptions::as_arguments() const {
  Tolerance unscoped = flags_;
  for (const ToleranceSetting& setting : tolerance_settings) {
    if (const std::optional<double> value = read_variable(setting)) unscoped.*setting.field = value;
  }
  std::string arguments;
  if (!file().empty()) {
    // Variables modify an inherited file, whereas the equivalent flags would replace it.
    arguments =
        " --tolerances " + shell_word(unscoped.has_limits() ? read_rules().format_json() : file());
  } else if (unscoped.has_limits()) {
    arguments = " " + format_limits(unscoped);
  }
  if (unscoped.report_limit) arguments += fmt::format(" --report-limit {}", *unscoped.report_limit);
  return arguments;
}

}  // namespace isadiff
