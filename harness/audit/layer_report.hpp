#pragma once

#include "harness/audit/risk.hpp"
#include "harness/audit/sample.hpp"

namespace isadiff {

// What an audit says of one layer.
struct LayerReport {
  const Layer& layer;
  Risk risk{};
  std::optional<SampleEffect> sample{};
  std::string witness{};  // Its file.

  // "safe", "overflow", "halved-weights" or "unchecked".
  std::string_view verdict() const;
  std::string text() const;
  std::string json() const;
};

}  // namespace isadiff
