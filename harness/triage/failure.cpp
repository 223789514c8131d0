#include "harness/triage/failure.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace isadiff {
namespace {

// "jit_uni:avx2" and "jit_uni:sse41" are one piece of code, whatever mode follows in brackets.
std::string without_tier(std::string name, const std::string& family) {
  name.resize(std::min(name.find(" ("), name.size()));
  std::vector<std::string_view> words(tier_names.begin(), tier_names.end());
  words.insert(words.end(), {"avx512_core_amx", "avx2_vnni_2", "avx512"});
  if (!family.empty()) words.emplace_back(family);
  std::ranges::sort(words, std::greater(), &std::string_view::size);
  for (const std::string_view word : words) {
    if (const size_t at = name.find(word); at != std::string::npos)
      name.replace(at, word.size(), 1, '*');
  }
  return name;
}

}  // namespace

bool Signature::names_cause() const {
  return is_explained(verdict) || symptom == tiers_differ ||
         (verdict == Verdict::unstable && symptom.starts_with("bits change"));
}

bool Signature::has_specific_symptom() const {
  return verdict == Verdict::memory || verdict == Verdict::error || symptom == "SIGILL";
}

std::string normalize_symptom(Verdict verdict, const std::string& symptom) {
  std::string text = symptom;
  if (verdict == Verdict::error || verdict == Verdict::unstable) {
    // A list of numbers, such as the dims 2x3x4, has a length that varies too.
    static const RE2 number(R"(0[xX][[:xdigit:]]{4,}|-?\d+(\.\d+)?([eE][-+]?\d+)?)");
    static const RE2 number_list("#([x,; ]+#)+");
    RE2::GlobalReplace(&text, number, "#");
    RE2::GlobalReplace(&text, number_list, "#");
  } else if (verdict == Verdict::memory) {
    static const RE2 post_operand(R"(\bpost\d+\b)");
    RE2::GlobalReplace(&text, post_operand, "post#");
  }
  return text;
}

Signature make_signature(const Lane& lane, const Kernel& kernel, const Judgement& judgement) {
  Signature signature{lane.target, kernel.op, judgement.verdict,
                      normalize_symptom(judgement.verdict, judgement.symptom), kernel.name};
  if (judgement.implementation.empty()) return signature;
  // A behaviour has one cause in all of a library's implementations.
  const bool library_wide = is_explained(judgement.verdict) || judgement.symptom == tiers_differ;
  signature.code = library_wide ? "" : without_tier(judgement.implementation, lane.family);
  return signature;
}

Signature make_signature(const Failure& failure, const Roster& roster) {
  return make_signature(roster.seats()[failure.site->lane].lane, *failure.site->kernel,
                        failure.judgement);
}

bool has_fault_with_wrong_values(const Judgement& judgement) {
  return is_fault(judgement.verdict) && judgement.comparison;
}

}  // namespace isadiff
