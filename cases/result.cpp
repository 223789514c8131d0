#include "cases/result.hpp"

#include <algorithm>

namespace isadiff {

int64_t count_of(const Cell& cell, bool (*is_of_kind)(Verdict)) {
  int64_t total = 0;
  for (const auto& [verdict, count] : cell.counts) total += is_of_kind(verdict) ? count : 0;
  return total;
}

int exit_status(const Result& result) {
  if (std::ranges::any_of(result.findings, &Finding::fails)) return 1;
  if (std::ranges::any_of(result.changes, &Change::worse)) return 1;
  const bool checked_any = std::ranges::any_of(
      result.cells, [](const Cell& cell) { return count_of(cell, is_checked) > 0; });
  const bool checked_all = !result.named_but_unchecked && result.unchecked_reasons.empty();
  return checked_any && checked_all && result.complete ? 0 : 3;
}

}  // namespace isadiff
