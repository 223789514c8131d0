#pragma once

#include <filesystem>

#include "harness/audit/risk.hpp"

namespace isadiff {

// What becomes of a layer's 32-bit sums on real activations, under the pairing that harms most.
struct SampleEffect {
  int64_t outputs = 0;
  int64_t affected = 0;
  int64_t largest_error = 0;
};

// Activations from a .npy file, quantized with the layer's scale if they are floats.
class ActivationSample {
 public:
  // Gives the layer the sample's type of activations, if it has none. Refuses values outside its
  // range.
  ActivationSample(const std::filesystem::path& path, Layer& layer);

  SampleEffect effect(const Layer& layer, const Risk& risk) const;

 private:
  std::string file_;
  Dims dims_;
  std::vector<double> values_;
};

}  // namespace isadiff
