// The options that run, replay, shrink and explore share, and what they do with them.
#pragma once

#include "harness/campaign/campaign.hpp"
#include "harness/cli/tolerance_options.hpp"

namespace isadiff {

// A scheduler may grant fewer than the machine has.
int usable_cores();

// "90", "90s", "500ms", "5m" or "2h", in seconds.
double parse_duration(std::string_view text);

void declare_selection(Options& options, Selection& selection);

class CampaignOptions {
 public:
  void declare(Options& options);

  Selection selection;
  bool fail_fast = false;

  // Loads the chosen targets.
  Roster roster();

  // Runs the campaign, prints its report, and returns the exit status.
  int run(Result heading, Roster& roster, const Source& source, Shrinking shrinking);

  // Where the last run has written.
  const std::filesystem::path& folder() const { return folder_; }

 private:
  CampaignSettings settings(Shrinking shrinking) const;

  ToleranceOptions tolerances_;
  std::optional<int64_t> jobs_;
  std::optional<int64_t> threads_;
  double timeout_ = CheckSettings().timeout;
  std::string timeout_text_;
  std::vector<std::string> allowed_;
  std::vector<std::string> stable_;
  std::string known_;
  std::string out_ = "isadiff-out";
  std::filesystem::path folder_;
  bool no_shrink_ = false;
  bool bit_exact_ = false;
};

}  // namespace isadiff
