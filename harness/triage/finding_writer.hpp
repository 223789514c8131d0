// Turns a diagnosed failure into a finding, and saves its case.
#pragma once

#include <filesystem>

#include "harness/triage/failure.hpp"

namespace isadiff {

// Fills in all that follows from `shown`. Nothing is saved if `output_directory` is empty.
// `replay_options` is what a replay needs beyond target, tier and kernel.
Finding create_finding(const Failure& shown, const std::filesystem::path& output_directory,
                       const std::string& replay_options, Checker& checker);

// The command up to its target; a finding adds the tier and whatever else it needs.
std::string replay_command(const std::filesystem::path& case_file, const std::string& target);

// Keeps a case in OUT/cases/unshrunk while it shrinks, for a run that is killed meanwhile.
class UnshrunkCaseBackup {
 public:
  UnshrunkCaseBackup(const Case& c, const std::filesystem::path& output_directory);
  UnshrunkCaseBackup(const UnshrunkCaseBackup&) = delete;
  UnshrunkCaseBackup& operator=(const UnshrunkCaseBackup&) = delete;
  ~UnshrunkCaseBackup();

 private:
  std::filesystem::path file_;
};

}  // namespace isadiff
