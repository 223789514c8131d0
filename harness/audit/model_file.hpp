#pragma once

#include <filesystem>

#include "harness/audit/layer.hpp"

namespace isadiff {

// Visits the int8 layers of a .npy, safetensors or ONNX file. The first two do not say in which
// order the dims of weights are, so `order` does; see Layer::set_weights. Returns false if the
// file did say.
bool read_layers(const std::filesystem::path& path, std::string_view order,
                 const LayerVisitor& visit);

}  // namespace isadiff
