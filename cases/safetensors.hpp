#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cases/layout.hpp"

namespace isadiff {

struct StoredTensor {
  std::string name;
  Dims dims;
  std::span<const std::byte> data;  // Row-major, within the file's content.
  std::string type = "I8";          // As the format names it.
};

bool is_safetensors(std::string_view content);

// The tensors of integers of up to 32 bits, in the order of the header. The wider of them may hold
// packed weights.
std::vector<StoredTensor> integer_safetensors(std::string_view content);

}  // namespace isadiff
