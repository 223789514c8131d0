#include "reports/export/onednn_names.hpp"

#include <algorithm>
#include <cctype>

#include "cases/input_error.hpp"

namespace isadiff::exporting {
namespace {

// The onednn target puts this after the name of an implementation that it created for training.
constexpr std::string_view training_suffix = " (training)";

}  // namespace

std::string isa_name(Tier tier) {
  if (tier == Tier::scalar || is_arm(tier)) refuse("oneDNN cannot be capped at {}", name_of(tier));
  std::string name(tier == Tier::amx ? "avx512_core_amx" : name_of(tier));
  std::ranges::transform(name, name.begin(), [](char letter) { return std::toupper(letter); });
  return name;
}

bool is_for_training(const Case& c) { return c.implementation.ends_with(training_suffix); }

std::string implementation_name(const Case& c) {
  const size_t suffix = is_for_training(c) ? training_suffix.size() : 0;
  return c.implementation.substr(0, c.implementation.size() - suffix);
}

}  // namespace isadiff::exporting
