// Records what the cases reached and which bits they gave, in memory that barely grows with them.
#pragma once

#include "harness/campaign/batch.hpp"

namespace isadiff {

class Reach {
 public:
  explicit Reach(const Roster& roster) : roster_(roster) {}

  void add(const Row& row);

  std::vector<Coverage> coverage() const;
  std::vector<KernelDigest> digests() const;

 private:
  struct SiteRecord {
    int64_t checks = 0;
    OutputDigest digest;
  };

  const Roster& roster_;
  std::map<std::pair<const Target*, const Op*>, Counts> shape_classes_;
  std::map<std::pair<const Target*, const Op*>, Counts> skipped_block_cases_;
  std::map<const Site*, SiteRecord> sites_;
  mutable std::map<const Contract*, std::vector<std::string>> classes_within_;  // A cache.
};

}  // namespace isadiff
