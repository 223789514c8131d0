#pragma once

#include <filesystem>

#include "harness/audit/layer.hpp"
#include "harness/audit/onnx_graph.hpp"

namespace isadiff {

// Visits each node that multiplies quantized values, in the graph's order.
void find_onnx_layers(const onnx_graph::Graph& graph, const std::filesystem::path& folder,
                      const LayerVisitor& visit);

}  // namespace isadiff
