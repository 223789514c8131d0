#pragma once

#include "cases/result.hpp"
#include "reports/export/reproducer.hpp"

namespace isadiff {

// Markdown to paste into a library's tracker. `result` is that of replaying the case. `program`
// and `benchdnn` are left out if empty.
std::string bug_report(const Reproduction& reproducer, const Result& result,
                       std::string_view program, std::string_view benchdnn);

}  // namespace isadiff
