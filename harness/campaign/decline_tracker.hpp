// Detects kernels that decline cases which their own contracts admit.
//
// A short run has too few cases to tell such a kernel from a library that lacks some types on a
// tier. So a kernel with a low acceptance rate is probed with further cases from a fixed seed.
#pragma once

#include <map>

#include "harness/campaign/batch.hpp"

namespace isadiff {

// A kernel that accepts a smaller fraction of its cases declines "nearly all" of them.
inline constexpr double min_acceptance_rate = 0.1;

class DeclineTracker {
 public:
  // With `has_saved_cases`, each case must be checked by some kernel. Otherwise each kernel must
  // accept a minimum fraction of its cases.
  DeclineTracker(const Roster& roster, bool has_saved_cases)
      : roster_(roster), has_saved_cases_(has_saved_cases) {}

  void add(const Row& row);

  // Runs the probes on `checker`. Empty if every decline is legitimate.
  std::vector<std::string> find_unchecked_reasons(Checker& checker) const;

  struct Acceptance {
    int64_t admitted_count = 0;
    int64_t accepted_count = 0;
    std::string first_decline_reason{};
  };
  using AcceptanceByTypes = std::map<std::string, Acceptance>;

 private:
  struct DeclinedCase {
    std::string origin{};
    std::string types{};
    std::vector<std::pair<const Site*, std::string>> reasons_by_site{};
  };
  class Prober;

  std::optional<std::string> check_acceptance_rate(const Site& site, Prober& prober) const;
  std::string format_site(const Site& site) const;

  const Roster& roster_;
  bool has_saved_cases_;
  std::map<const Site*, AcceptanceByTypes> acceptance_by_site_;
  std::map<int64_t, DeclinedCase> declined_cases_;  // By case index; only saved cases.
};

}  // namespace isadiff
