// Runs one eltwise function on every input, on every chosen kernel.
#pragma once

#include "harness/check/roster.hpp"
#include "harness/sweep/errors.hpp"
#include "harness/sweep/inputs.hpp"

namespace isadiff {

struct SweepSettings {
  PostOp function{};
  DType dtype = DType::f32;
  std::optional<Interval> interval{};
  std::optional<double> allowed_ulps{};
  bool bit_exact = false;
  int jobs = 1;
  size_t report_limit = 5;
};

// One kernel on one lane.
struct SweptKernel {
  const Site* site;
  Lane lane;
  std::string name;  // As short as tells it from the others.
  ErrorTally errors;
  std::string implementation{};
  std::string why_unchecked{};   // The first reason for which it missed inputs.
  std::string why_not_run{};     // The first that was no choice of the kernel's.
  int64_t declined_count = 0;    // Inputs that its contract admits and it declined.
  std::optional<Fault> fault{};  // It ends the kernel's sweep.
};

// An input on which kernels give different bits, other than those of a NaN.
struct Disagreement {
  int64_t rank = 0;
  std::vector<std::optional<double>> results;  // Of each kernel that took it.
};

struct SweepResult {
  int64_t inputs = 0;
  std::vector<SweptKernel> kernels;
  int64_t compared_count = 0;  // Inputs for which at least two kernels gave a result.
  int64_t disagreement_count = 0;
  std::vector<Disagreement> disagreements;  // The lowest.
};

// What it measures does not depend on the number of jobs. On Ctrl-C it returns what it has.
SweepResult sweep(Roster& roster, const SweepSettings& settings);

}  // namespace isadiff
