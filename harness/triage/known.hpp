// The known-findings file: bugs that a user has accepted, each with a reason.
#pragma once

#include <filesystem>

#include "harness/triage/witness.hpp"

namespace isadiff {

struct KnownEntry {
  Signature signature;        // Its symptom and code are patterns.
  std::vector<Tier> tiers{};  // Empty for all.
  bool wrong_values = false;  // Else a `memory` or `abi` failure must have correct outputs.
  // An entry has either a witness or lines.
  std::optional<Witness> witness{};
  std::vector<Trigger> lines{};
  std::string bug{};  // Entries of one op with the same name are reported as one finding.
  std::string reason{};

  bool applies_to(const std::string& target, const std::string& op, Tier tier) const;
  // Necessary for accepting a failure, and never sufficient.
  bool matches_signature(const Signature& failure_signature, Tier tier,
                         bool has_wrong_values) const;
};

// An entry without a `bug` field gets a name from its content.
std::vector<KnownEntry> read_known(const std::filesystem::path& path);
std::string format_known_file(std::span<const KnownEntry> entries);

}  // namespace isadiff
