// Reports read back from their folders, with their findings as triage knows them.
#pragma once

#include <filesystem>

#include "harness/triage/witness.hpp"

namespace isadiff {

struct SavedReport {
  std::filesystem::path folder;
  Result result;
};

// Each path is a report.json, or a folder with any number of them anywhere below it.
// `out` is where the caller will write, if anywhere: it is passed over, and refused as an input.
std::vector<SavedReport> read_reports(const std::vector<std::string>& paths,
                                      const std::filesystem::path& out = {});

// Targets aside. Several entries may give the same reason.
bool share_known_entry(const Finding& a, const Finding& b);

struct SavedFinding {
  // The finding's case file is relative to `folder`.
  SavedFinding(Finding finding, const std::filesystem::path& folder);

  Finding finding;
  std::filesystem::path file;  // Empty if it has no case or its file is gone.
  std::optional<Case> saved_case;
  std::vector<Witness> witnesses;

  // Would a run that had this finding take `witness` for a hit of it?
  bool covers(const Witness& witness) const;
  // Would such a run list a witness of `other` under this finding?
  bool is_same_bug(const SavedFinding& other) const;

  void set_target(const std::string& target);

  // Makes the replay command name this file, and this target.
  void point_replay_at(const std::filesystem::path& path, const std::string& target);
  // Copies the case into a report's folder, and makes the finding refer to the copy.
  void copy_case_to(const std::filesystem::path& folder);
};

// What `target`, named in `from`, is called in `to`. A library's path may differ between the two,
// as long as each has only one such library.
std::string counterpart(const std::string& target, const std::vector<std::string>& from,
                        const std::vector<std::string>& to);

}  // namespace isadiff
