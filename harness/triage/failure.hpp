// One failed check, and the signature that separates its bug from most others.
#pragma once

#include <functional>

#include "harness/check/checker.hpp"

namespace isadiff {

struct Failure {
  Case c;
  std::string origin;
  const Site* site;
  const Site* peer;  // With --bit-exact, the site that gave other bits; else null.
  Judgement judgement;
  // The calls that the worker made just before, oldest first.
  std::function<std::vector<Case>()> history;
  int64_t number = 0;  // Of the case, in its run.
};

// The symptom of a failure that no rerun reproduces.
inline constexpr std::string_view unreproducible_symptom = "comes and goes";

struct Signature {
  std::string target;
  std::string op;
  Verdict verdict = Verdict::mismatch;
  std::string symptom;  // Normalized.
  std::string code;     // The implementation without its tier, or else the kernel's name.

  auto operator<=>(const Signature&) const = default;

  // True where the signature alone names the cause: an explained verdict, or bits that differ under
  // --bit-exact or --stable. Such failures are neither reduced nor given a trigger.
  bool names_cause() const;
  // An illegal instruction, an error text or the name of an operand is evidence in itself. Wrong
  // values, a hang and other signals are common to unrelated bugs.
  bool has_specific_symptom() const;
};

// Replaces what varies between hits of one bug with '#': the numbers in an error text, and the
// position of a post-op.
std::string normalize_symptom(Verdict verdict, const std::string& symptom);

Signature make_signature(const Lane& lane, const Kernel& kernel, const Judgement& judgement);
Signature make_signature(const Failure& failure, const Roster& roster);

// Does a `memory` or `abi` failure also have wrong outputs?
bool has_fault_with_wrong_values(const Judgement& judgement);

}  // namespace isadiff
