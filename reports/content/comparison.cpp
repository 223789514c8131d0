#include "reports/content/comparison.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cases/describe.hpp"
#include "cases/text.hpp"
#include "reports/content/phrases.hpp"

namespace isadiff {
namespace {

constexpr double largest_quiet_outlier = 0.2;

std::string index_text(const Sample& sample) { return "[" + join(sample.index, ",") + "]"; }

std::string error_text(double error) {
  if (!std::isfinite(error)) return "infinite";
  const bool whole = error == std::trunc(error) && error < 1e10;
  return whole ? fmt::format("{:.0f}", error) : fmt::format("{:.3g}", error);
}

// Rounded up, so that the number as printed does pass.
std::string tolerance_text(double tolerance) {
  std::string nearest = error_text(tolerance);
  const double printed = *parse_number(nearest);
  // A relative tolerance is multiplied again when it is used, and that may round down.
  if (printed == tolerance && tolerance == std::trunc(tolerance)) return nearest;
  if (printed > tolerance * (1 + 1e-12)) return nearest;
  const double last_digit = std::pow(10, std::floor(std::log10(tolerance)) - 2);
  return fmt::format("{:.3g}", printed + last_digit);
}

std::string passing_text(const Comparison& comparison) {
  // Only a demand for the same bits refuses equal values.
  if (comparison.passing_atol == 0) return "the values are equal but their bits are not";
  std::vector<std::string> options;
  const auto offer = [&](const char* option, double tolerance) {
    if (std::isfinite(tolerance)) options.push_back(option + tolerance_text(tolerance));
  };
  offer("--atol ", comparison.passing_atol);
  offer("--rtol ", comparison.passing_rtol);
  offer("--ulp ", std::ceil(comparison.passing_ulp));
  if (options.empty()) return "no tolerance would pass: a NaN or an infinity is wrong";
  return "smallest tolerance that would pass: " + join(options, " or ");
}

void add_samples(const Comparison& comparison, Article& entry) {
  if (comparison.mismatches == 1 && comparison.samples.size() == 1) return;  // It is the worst.
  size_t index_width = 0;
  size_t expected_width = 0;
  const auto number = [&](double value) { return number_text(value, comparison.dtype); };
  for (const Sample& sample : comparison.samples) {
    index_width = std::max(index_width, index_text(sample).size());
    expected_width = std::max(expected_width, number(sample.expected).size());
  }
  for (const Sample& sample : comparison.samples) {
    entry.figure.push_back(fmt::format("{:{}}  expected {:{}}  got {}", index_text(sample),
                                       index_width, number(sample.expected), expected_width,
                                       number(sample.got)));
  }
  const int64_t shown = std::ssize(comparison.samples);
  if (shown < comparison.mismatches) {
    entry.figure.push_back(fmt::format("output stopped after {} of {} mismatches (--report-limit)",
                                       shown, comparison.mismatches));
  }
}

void add_map(const Comparison& comparison, Article& entry) {
  if (comparison.map.empty() || comparison.total < 2) return;
  const int64_t marks = std::ssize(comparison.map) * std::ssize(comparison.map[0]);
  entry.figure.push_back(
      fmt::format("mismatch map, last dim across: x is {}",
                  marks < comparison.total ? "a block that holds a mismatch" : "a mismatch"));
  entry.map = comparison.map;
}

}  // namespace

std::string sample_text(const Sample& sample, DType dtype) {
  return fmt::format("at {}: expected {}, got {}", index_text(sample),
                     number_text(sample.expected, dtype), number_text(sample.got, dtype));
}

std::string comparison_headline(const Comparison& comparison) {
  const bool main_output = comparison.tensor.empty() || comparison.tensor == "dst";
  std::string text = main_output ? "" : comparison.tensor + ": ";
  text += fmt::format("{} of {} differ", comparison.mismatches, comparison.total);
  if (comparison.differing == 0) return text + ": all have the same bits";
  if (comparison.mismatches > 0) {
    text += fmt::format(" ({})", percent(comparison.mismatch_rate()));
  } else {
    text += fmt::format(" beyond the tolerance ({} in some bit)", comparison.differing);
  }
  text += ", max relative error " + percent(comparison.max_rel_error);
  const bool located = comparison.mismatches > 0 || comparison.max_rel_error > 0;
  return located ? text + " " + sample_text(comparison.worst, comparison.dtype) : text;
}

void add_errors(const Comparison& comparison, Article& entry) {
  if (comparison.differing == 0) return;
  if (comparison.unwritten > 0) {
    entry.say(fmt::format("{} of them never written", comparison.unwritten));
  }
  if (comparison.worst.expected == 0 && comparison.max_rel_error == 1) {
    entry.say("where 0 is expected, any other value counts as a relative error of 100%");
  }
  if (comparison.max_abs_error > 0 && std::isfinite(comparison.max_abs_error)) {
    entry.say(fmt::format("max absolute error {} at {}, max ULP error {} at {}",
                          error_text(comparison.max_abs_error), index_text(comparison.worst_abs),
                          error_text(comparison.max_ulp_error), index_text(comparison.worst_ulp)));
  }
  if (comparison.mismatches > 0) entry.say(passing_text(comparison));
}

void add_figure(const Comparison& comparison, Article& entry) {
  if (comparison.mismatches == 0) return;
  add_samples(comparison, entry);
  add_map(comparison, entry);
}

void add_outlier_warning(const Comparison& comparison, Article& entry) {
  if (comparison.max_rel_error <= largest_quiet_outlier) return;
  entry.say(fmt::format("warning: a tolerated outlier is off by over {}, which is seldom rounding; "
                        "--max-outlier caps it",
                        percent(largest_quiet_outlier)),
            Tone::flagged);
}

}  // namespace isadiff
