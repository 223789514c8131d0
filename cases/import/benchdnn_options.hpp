// What benchdnn's options mean for one problem.
#pragma once

#include "cases/import/problem.hpp"

namespace isadiff::dnnl {

// Says how benchdnn runs or reports, not what it computes.
bool is_irrelevant_option(std::string_view name);

// `options` has one value for each name. `shape` is without its name.
Problem benchdnn_problem(const Driver& driver, const Settings& options, std::string_view shape);

}  // namespace isadiff::dnnl
