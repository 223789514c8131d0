#include "harness/check/environment.hpp"

#include <unistd.h>

#include <algorithm>

#include "cases/text.hpp"

namespace isadiff {
namespace {

// An allowlist, because other variables may hold secrets and reports get published.
constexpr std::string_view reported_variable_patterns =
    "ISADIFF_ONEDNN_PREFIX ISADIFF_GUEST_LINUX LD_PRELOAD LD_LIBRARY_PATH LD_AUDIT GLIBC_TUNABLES "
    "MALLOC_* ONEDNN_* DNNL_* MKLDNN_* MKL_* OPENBLAS_* GOTO_* BLIS_* OMP_* GOMP_* KMP_* QEMU_* "
    "ASAN_OPTIONS UBSAN_OPTIONS";

bool is_overridden_by_all_kernels(const Roster& roster, const std::string& name) {
  return std::ranges::all_of(roster.seats(), [&](const Seat& seat) {
    return std::ranges::all_of(seat.sites, [&](const Site& site) {
      return (" " + site.kernel->environment).contains(" " + name + "=");
    });
  });
}

}  // namespace

std::vector<std::string> get_inherited_variables(const Roster& roster) {
  const std::vector<std::string> patterns = split(reported_variable_patterns);
  std::vector<std::string> assignments;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string assignment = *entry;
    const std::string name = assignment.substr(0, assignment.find('='));
    const auto matches = [&](const std::string& pattern) { return matches_pattern(pattern, name); };
    if (assignment != name + "=" && std::ranges::any_of(patterns, matches) &&
        !is_overridden_by_all_kernels(roster, name)) {
      assignments.push_back(assignment);
    }
  }
  std::ranges::sort(assignments);
  return assignments;
}

}  // namespace isadiff
