#include "harness/sweep/sweep.hpp"

#include <algorithm>
#include <cmath>

#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "harness/campaign/decline_tracker.hpp"
#include "harness/cli/campaign_options.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/exit_status.hpp"
#include "harness/sweep/console.hpp"

namespace isadiff {
namespace {

struct SweepArguments {
  Selection selection{.ops = {"eltwise"}};
  SweepSettings settings;
  bool has_function = false;
  std::optional<int64_t> jobs;
  std::optional<int64_t> report_limit;
};

float parse_real(const std::string& text) {
  const auto value = static_cast<float>(parse_number(text).value_or(NAN));
  if (!std::isfinite(value)) refuse("'{}' is not a finite number", text);
  return value;
}

void declare_function(Options& options, SweepArguments& arguments) {
  SweepSettings& settings = arguments.settings;
  const auto parse_function = [&arguments](const std::string& name) {
    const auto names = std::span(function_names).first(static_cast<size_t>(Function::sum));
    arguments.settings.function.function =
        static_cast<Function>(index_of_name("function", name, names));
    arguments.has_function = true;
  };
  const auto parse_type = [&settings](const std::string& name) {
    constexpr std::array<std::string_view, 3> names{"f32", "bf16", "f16"};
    settings.dtype = parse_dtype(names[index_of_name("type to sweep", name, names)]);
  };
  options.custom("--function", "F", parse_function, "An eltwise function, such as exp (required)");
  options.custom(
      "--alpha", "X", [&settings](auto& text) { settings.function.alpha = parse_real(text); },
      "The function's alpha (default 0)");
  options.custom(
      "--beta", "X", [&settings](auto& text) { settings.function.beta = parse_real(text); },
      "The function's beta (default 0)");
  options.custom("--dtype", "T", parse_type, "f32 (default), bf16 or f16");
  options.custom(
      "--range", "LOW:HIGH", [&settings](auto& text) { settings.interval = parse_interval(text); },
      "Only the inputs from LOW to HIGH (default: all, with NaNs)");
}

int conclude_sweep(const SweepResult& result, const Roster& roster, const SweepSettings& settings) {
  bool failed = settings.bit_exact && result.disagreement_count > 0;
  Attendance attendance(roster);
  std::vector<std::string> unchecked_reasons;
  if (settings.bit_exact && result.compared_count == 0)
    unchecked_reasons.emplace_back("--bit-exact compared nothing: no input ran on two kernels");
  for (const SweptKernel& kernel : result.kernels) {
    // A kernel that declines every input of a 16-bit type lacks that type.
    if (kernel.errors.checked <
            min_acceptance_rate * (kernel.errors.checked + kernel.declined_count) &&
        (kernel.errors.checked > 0 || settings.dtype == DType::f32)) {
      unchecked_reasons.push_back(fmt::format("{} declined {} inputs that its contract admits",
                                              kernel.name, kernel.declined_count));
    }
    failed |= kernel.fault || kernel.errors.failing > 0;
    if (kernel.errors.checked > 0 || kernel.fault)
      attendance.note_check(*kernel.site, std::string(name_of(settings.dtype)));
    if (!kernel.why_not_run.empty()) attendance.note_not_run(kernel.site->lane, kernel.why_not_run);
  }
  return conclude_command(failed, attendance, unchecked_reasons);
}

int run_sweep(SweepArguments& arguments) {
  if (!arguments.has_function) refuse("--function is required; see --help");
  SweepSettings& settings = arguments.settings;
  settings.jobs = static_cast<int>(arguments.jobs.value_or(usable_cores()));
  settings.report_limit = arguments.report_limit.value_or(settings.report_limit);
  Roster roster(arguments.selection);
  fmt::print("CPU: {}\n", describe_cpu());
  print_inherited_variables(roster);
  std::fflush(stdout);
  const SweepResult result = sweep(roster, settings);
  fmt::print("{}", console_report(result, settings));
  return conclude_sweep(result, roster, settings);
}

}  // namespace

Action declare_sweep(Options& options) {
  const auto arguments = std::make_shared<SweepArguments>();
  SweepSettings& settings = arguments->settings;
  declare_function(options, *arguments);
  declare_selection(options, arguments->selection);
  const auto parse_ulps = [&settings](const std::string& text) {
    settings.allowed_ulps = parse_real(text);
    if (*settings.allowed_ulps < 0) refuse("it cannot be negative");
  };
  options.custom("--ulp", "X", parse_ulps,
                 "The largest error that passes (default: the derived bound)");
  options.flag("--bit-exact", settings.bit_exact, "Also fail when tiers differ in any bit");
  options.integer("--report-limit", arguments->report_limit, 1, 10000,
                  "Inputs to show in each list (default 5)");
  options.integer("--jobs", arguments->jobs, 1, 1024,
                  "Batches to check at once (default: one for each core)");
  return [arguments] { return run_sweep(*arguments); };
}

}  // namespace isadiff
