// A comparison of two tensors in words.
#pragma once

#include <string>

#include "cases/result.hpp"
#include "reports/content/document.hpp"

namespace isadiff {

// "at [0,3]: expected 47184, got 32767".
std::string sample_text(const Sample& sample, DType dtype);

// How many elements differ, and the worst of them.
std::string comparison_headline(const Comparison& comparison);

// Adds the other errors and the tolerances that would have passed.
void add_errors(const Comparison& comparison, Article& entry);

// Adds the samples and the mismatch map.
void add_figure(const Comparison& comparison, Article& entry);

// For mismatches that were tolerated: warns if one is too large to be rounding.
void add_outlier_warning(const Comparison& comparison, Article& entry);

}  // namespace isadiff
