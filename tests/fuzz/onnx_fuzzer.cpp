// What audit does with an ONNX graph once protobuf has parsed it.
#include "fuzzer.hpp"
#include "harness/audit/onnx_layers.hpp"
#include "harness/audit/witness.hpp"

namespace isadiff {

void check_input(std::string_view input) {
  onnx_graph::Graph graph;
  if (!isadiff_parse_onnx(input, graph)) return;
  find_onnx_layers(graph, empty_folder(), [](const Layer& layer) {
    const Risk risk = assess(layer, std::nullopt, 3);
    if (risk.is_safe()) return;
    witness_of(layer, risk);
    layer_case(layer, DType::u8, layer.dims);
  });
}

}  // namespace isadiff
