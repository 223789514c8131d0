#include "harness/cli/exit_status.hpp"

#include <fmt/core.h>

#include "cases/text.hpp"
#include "harness/check/clock.hpp"
#include "harness/check/environment.hpp"
#include "reports/printable.hpp"

namespace isadiff {

void print_inherited_variables(const Roster& roster) {
  const std::vector<std::string> assignments = get_inherited_variables(roster);
  if (!assignments.empty()) fmt::print("Environment: {}\n", printable(join(assignments, " ")));
}

int conclude_command(bool found_defect, const Attendance& attendance,
                     const std::vector<std::string>& unchecked_reasons) {
  std::vector<std::string> absences = attendance.absences();
  absences.append_range(unchecked_reasons);
  if (interrupted()) absences = {"interrupted"};
  if (!absences.empty()) fmt::print("\n");
  for (const std::string& absence : absences) fmt::print("INCOMPLETE  {}\n", printable(absence));
  if (found_defect) return 1;
  return absences.empty() ? 0 : 3;
}

}  // namespace isadiff
