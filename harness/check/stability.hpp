#pragma once

#include "cases/case.hpp"

namespace isadiff {

// What results must not depend on, when the user asks.
enum class Stability : uint8_t { repeats, threads, alignment, batch };
inline constexpr std::array<std::string_view, 4> stability_names{"repeats", "threads", "alignment",
                                                                 "batch"};

// A case that should give the same bits as another, or as the leading part of its outputs.
struct Variant {
  Case c;
  std::string change;
};

std::vector<Variant> variants_of(const Case& c, Stability aspect);

std::vector<Stability> parse_stabilities(const std::vector<std::string>& names);

}  // namespace isadiff
