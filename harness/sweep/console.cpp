#include "harness/sweep/console.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "reports/console.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

std::string hex_and_decimal(double value) { return fmt::format("{:a} ({:.9g})", value, value); }

std::string histogram_lines(const ErrorTally& errors) {
  std::string lines;
  for (size_t bucket = 0; bucket < ErrorTally::buckets; ++bucket) {
    const int64_t count = errors.histogram[bucket];
    if (count == 0) continue;
    const bool last = bucket + 1 == ErrorTally::buckets;
    lines +=
        fmt::format("  {:>5} {:<4} ulp {:>10}  {:.3g}%\n", last ? "over" : "up to",
                    std::ldexp(last ? 0.25 : 0.5, bucket), count, 100.0 * count / errors.checked);
  }
  return lines;
}

std::string miss_lines(const char* heading, const WorstMisses& worst, DType dtype) {
  std::string lines = worst.misses().empty() ? "" : fmt::format("  {}:\n", heading);
  for (const Miss& miss : worst.misses()) {
    lines += fmt::format("    {:.4g} ulp at {}: expected {:a}, got {:a}\n", miss.ulps,
                         hex_and_decimal(value_at(dtype, miss.rank)),
                         round_to(dtype, miss.expected), miss.got);
  }
  return lines;
}

std::string kernel_lines(const SweptKernel& kernel, int64_t inputs) {
  const ErrorTally& errors = kernel.errors;
  const std::string name = printable(kernel.name);
  const std::string why = printable(kernel.why_unchecked);
  if (errors.checked == 0 && !kernel.fault) return fmt::format("{}: not checked: {}\n", name, why);
  const Verdict of_values = errors.failing > 0 ? Verdict::mismatch : Verdict::within;
  const double most = errors.worst.misses().empty() ? 0 : errors.worst.misses().front().ulps;
  std::string lines = fmt::format("\n{}: {}, max error {:.4g} ulp   {} {} ({})\n", name,
                                  name_of(kernel.fault ? kernel.fault->verdict : of_values), most,
                                  printable(kernel.lane.library), printable(kernel.implementation),
                                  printable(kernel.lane.via));
  if (kernel.fault)
    lines += fmt::format("  {}. {}\n", printable(kernel.fault->symptom),
                         printable(kernel.fault->detail));
  if (errors.checked < inputs)
    lines += fmt::format("  {} inputs not checked; the first reason: {}\n", inputs - errors.checked,
                         why);
  lines += histogram_lines(errors) + miss_lines("worst", errors.worst, errors.dtype);
  if (errors.failing == 0) return lines;
  const std::string heading =
      fmt::format("{} outside {}", errors.failing, errors.allowed_ulps ? "--ulp" : "the bound");
  return lines + miss_lines(heading.c_str(), errors.worst_failing, errors.dtype);
}

std::string disagreement_lines(const SweepResult& result, DType dtype) {
  if (result.disagreement_count == 0)
    return "\nTiers give the same bits on every input that they share.\n";
  const bool all_shown = std::ssize(result.disagreements) == result.disagreement_count;
  std::string lines =
      fmt::format("\nTiers differ on {} input{}{}:\n", result.disagreement_count,
                  result.disagreement_count == 1 ? "" : "s", all_shown ? "" : "; the lowest");
  for (const Disagreement& disagreement : result.disagreements) {
    lines += fmt::format("  {}:", hex_and_decimal(value_at(dtype, disagreement.rank)));
    for (const auto& [kernel, got] : std::views::zip(result.kernels, disagreement.results)) {
      if (got) lines += fmt::format("  {} {:a}", printable(kernel.name), *got);
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace

std::string console_report(const SweepResult& result, const SweepSettings& settings) {
  std::string text = fmt::format("{} on {} values of {}\n", name_of(settings.function.function),
                                 result.inputs, name_of(settings.dtype));
  std::string unchecked;
  ToleranceUsage usage{
      fmt::format("--ulp {}", static_cast<float>(settings.allowed_ulps.value_or(0))),
      "the command line"};
  for (const SweptKernel& kernel : result.kernels) {
    usage.check_count += kernel.errors.checked;
    usage.dependent_pass_count += kernel.errors.dependent_pass_count;
    (kernel.errors.checked > 0 || kernel.fault ? text : unchecked) +=
        kernel_lines(kernel, result.inputs);
  }
  if (!unchecked.empty()) text += "\n" + unchecked;
  if (result.compared_count > 0) text += disagreement_lines(result, settings.dtype);
  return settings.allowed_ulps ? text + format_tolerances({usage}) : text;
}

}  // namespace isadiff
