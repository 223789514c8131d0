// Shrink candidates. Each edit makes a case simpler in one respect and no less simple in any that
// comes before it here, so shrinking ends:
//   fewer dims; simpler types; fewer post-ops and operands; parameters nearer their simplest;
//   less varied side operands; plainer layouts, placement and threading; plainer values.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cases/contract.hpp"

namespace isadiff {

// Gives nothing where it does not apply. It also fits calls that resemble the one it was made for.
using Edit = std::function<std::optional<Case>(const Case&)>;

// As `edited`, for a change that may enlarge `c`. Gives nothing, before any data is resized, if the
// result would cost more than a small case and over 4 times as much as `c`.
std::optional<Case> edit_within_budget(const Case& c, const std::function<void(Case&)>& change);

Case strip_data(Case c);

// In each list the boldest come first. The results are valid, but may be outside the contract.
std::vector<Edit> size_edits(const Case& c, const Contract& contract);
std::vector<Edit> option_edits(const Case& c, const Contract& contract);
std::vector<Edit> layout_edits(const Case& c, const Contract& contract);
std::vector<Edit> value_edits(const Case& c, const Contract& contract);

// For a case that the other edits no longer shrink: leads equally small cases to one of them.
std::vector<Edit> list_canonical_edits(const Case& c, const Contract& contract);

// Those of sizes, options and layouts.
std::vector<Edit> problem_edits(const Case& c, const Contract& contract);

}  // namespace isadiff
