// One case in each of the forms that others can use without isadiff.
#pragma once

#include "harness/campaign/campaign.hpp"
#include "reports/export/reproducer.hpp"

namespace isadiff {

inline constexpr std::array<std::string_view, 5> export_formats{"onednn", "cblas", "benchdnn",
                                                                "npy", "markdown"};

struct ExportedFile {
  std::string suffix;
  std::string content;
};

class Exporter {
 public:
  // `selection` and `settings` are those with which the case would be replayed.
  Exporter(std::string file, Selection selection, CampaignSettings settings);

  // The program for the first target.
  std::string_view default_format() const;

  // Refuses a format that cannot express the case.
  std::vector<ExportedFile> write(std::string_view format);

  // Did a bug report find no fault, with something left unchecked?
  bool report_is_unchecked() const { return report_is_unchecked_; }

 private:
  std::string kernel() const;
  std::optional<Tier> tier() const;
  std::string given_target(bool (*is_of_kind)(const std::string&), const char* otherwise) const;
  Accuracy accuracy_of(const std::string& target) const;
  Reproduction reproducer(const std::string& target) const;
  std::vector<ExportedFile> tensors() const;
  Result replay(const Selection& selection) const;
  std::string markdown();

  std::string file_;
  Selection selection_;
  CampaignSettings settings_;
  Case case_;
  bool report_is_unchecked_ = false;
};

}  // namespace isadiff
