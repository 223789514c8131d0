// Traces the values of an ONNX graph back to where they come from.
#pragma once

#include <filesystem>
#include <optional>

#include "cases/tensor.hpp"
#include "harness/audit/onnx_graph.hpp"

namespace isadiff::onnx_graph {

// "" if the node lacks it.
const std::string& input_of(const Node& node, size_t index);
int64_t integer_of(const Node& node, const std::string& name, int64_t otherwise);

class Tracer {
 public:
  // Data in other files is looked for in `folder`.
  Tracer(const Graph& graph, std::filesystem::path folder);

  // The DequantizeLinear that a value comes from, if only its elements' places change on the way.
  const Node* dequantizer(const std::string& value) const;

  // Could it be 8-bit values still, or again after a runtime has moved nodes about? True where the
  // way back to them leads through ops that we do not follow.
  bool may_be_quantized(const std::string& value) const;

  // u8 or s8, if the graph tells.
  std::optional<DType> quantized_type(const std::string& value,
                                      const std::string& zero_point) const;

  // A value that does not depend on the model's inputs. Dequantizing is left out of it.
  std::optional<Tensor> constant(const std::string& value, int depth = 0) const;
  std::optional<double> scalar(const std::string& value) const;

 private:
  const Node* producer(const std::string& value) const;
  std::optional<Tensor> stored(const Constant& constant) const;
  std::optional<Tensor> quantized(const Node& node, int depth) const;

  const Graph& graph_;
  std::filesystem::path folder_;
  std::map<std::string, const Node*> producers_;
};

// Dim d of the result is dim `order[d]` of `tensor`.
Tensor transposed(Tensor tensor, const Dims& order);

}  // namespace isadiff::onnx_graph
