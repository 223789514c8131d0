// The shared output of a command that checks kernels but makes no Result, as sweep and bench.
#pragma once

#include "harness/check/attendance.hpp"

namespace isadiff {

// Prints a line with the environment variables that can affect kernels, if any is set.
void print_inherited_variables(const Roster& roster);

// Prints what should have been checked and was not, and returns the exit status.
int conclude_command(bool found_defect, const Attendance& attendance,
                     const std::vector<std::string>& unchecked_reasons = {});

}  // namespace isadiff
