#include "harness/audit/onnx_values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cases/input_error.hpp"
#include "cases/mapped_file.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"

namespace isadiff::onnx_graph {
namespace {

// Longer chains are not followed, which also ends cycles.
constexpr int max_chain = 8;

std::optional<DType> dtype_of(int64_t type) {
  if (type == float_type) return DType::f32;
  if (type == uint8_type) return DType::u8;
  return type == int8_type ? std::optional(DType::s8) : std::nullopt;
}

Bytes to_bytes(std::string_view data) {
  const auto bytes = std::as_bytes(std::span(data));
  return {bytes.begin(), bytes.end()};
}

Bytes read_external(std::map<std::string, std::string> place, size_t size,
                    const std::filesystem::path& folder) {
  const MappedFile file(file_inside(folder, place["location"]));
  const size_t offset = place["offset"].empty() ? 0 : parse_integer(place["offset"], 0, INT64_MAX);
  if (offset > file.content().size() || size > file.content().size() - offset) {
    refuse("its data file {} is truncated", place["location"]);
  }
  return to_bytes(file.content().substr(offset, size));
}

}  // namespace

const std::string& input_of(const Node& node, size_t index) {
  static const std::string none;
  return index < node.inputs.size() ? node.inputs[index] : none;
}

int64_t integer_of(const Node& node, const std::string& name, int64_t otherwise) {
  const auto found = node.integers.find(name);
  return found == node.integers.end() ? otherwise : found->second.front();
}

Tensor transposed(Tensor tensor, const Dims& order) {
  Dims identity(tensor.dims.size());
  std::ranges::iota(identity, 0);
  if (!std::ranges::is_permutation(order, identity))
    refuse("cannot transpose by {}", join(order, ","));
  Bytes bytes(values_of(tensor)->size());
  const Layout layout{.order = {order.begin(), order.end()}, .blocks = {}, .stride_padding = {}};
  Geometry(tensor.dims, layout)
      .scatter(values_of(tensor)->data(), bytes.data(), size_of(tensor.dtype));
  const Dims dims = tensor.dims;
  for (size_t dim = 0; dim < dims.size(); ++dim) tensor.dims[dim] = dims[order[dim]];
  tensor.data = share(std::move(bytes));
  return tensor;
}

Tracer::Tracer(const Graph& graph, std::filesystem::path folder)
    : graph_(graph), folder_(std::move(folder)) {
  for (const Node& node : graph.nodes) {
    for (const std::string& name : node.outputs) {
      if (!name.empty() && !graph.ambiguous.contains(name)) producers_[name] = &node;
    }
  }
}

const Node* Tracer::producer(const std::string& value) const {
  const auto found = producers_.find(value);
  return found == producers_.end() ? nullptr : found->second;
}

const Node* Tracer::dequantizer(const std::string& value) const {
  const Node* node = producer(value);
  for (int step = 0; node && step < max_chain; ++step, node = producer(input_of(*node, 0))) {
    if (node->op == "DequantizeLinear") return node;
    if (!is_among(node->op,
                  "Identity Transpose Reshape Flatten Squeeze Unsqueeze MaxPool Slice Split"))
      break;
  }
  return nullptr;
}

bool Tracer::may_be_quantized(const std::string& value) const {
  // Their results lie on no grid, so they would have to be quantized anew.
  constexpr std::string_view ends_of_trail =
      "Conv ConvTranspose MatMul Gemm Add Softmax LogSoftmax Sigmoid Tanh Erf Gelu Exp Sqrt "
      "LayerNormalization BatchNormalization ReduceMean Shape";
  constexpr size_t most_values_visited = 256;
  std::vector<std::string> trail{value};
  for (size_t next = 0; next < trail.size(); ++next) {
    const std::string name = trail[next];
    if (trail.size() > most_values_visited || graph_.ambiguous.contains(name)) return true;
    if (!name.empty() && is_integer(quantized_type(name, "").value_or(DType::f32))) return true;
    const Node* node = producer(name);
    if (!node || is_among(node->op, ends_of_trail)) continue;
    if (node->op.contains("Dequantize")) return true;
    for (const std::string& input : node->inputs) {
      if (trail.size() <= most_values_visited && !std::ranges::contains(trail, input))
        trail.push_back(input);
    }
  }
  return false;
}

std::optional<DType> Tracer::quantized_type(const std::string& value,
                                            const std::string& zero_point) const {
  const Node* node = producer(value);
  const bool quantizes = node && node->op == "QuantizeLinear";
  for (const std::string& name : {zero_point, value, quantizes ? input_of(*node, 2) : ""}) {
    if (const auto found = graph_.constants.find(name); found != graph_.constants.end())
      return dtype_of(found->second.type);
    if (const auto found = graph_.declared_types.find(name); found != graph_.declared_types.end())
      return dtype_of(found->second);
  }
  if (quantizes) return dtype_of(integer_of(*node, "output_dtype", uint8_type));
  return node && node->op == "DynamicQuantizeLinear" ? std::optional(DType::u8) : std::nullopt;
}

std::optional<Tensor> Tracer::stored(const Constant& constant) const {
  const std::optional<DType> dtype = dtype_of(constant.type);
  if (!dtype) return std::nullopt;
  if (constant.dims.size() > max_rank ||
      std::ranges::any_of(constant.dims, [](int64_t size) { return size < 0; })) {
    refuse("has a negative size or over {} dims", max_rank);
  }
  const size_t size = element_count(constant.dims) * size_of(*dtype);
  Bytes bytes = constant.external.empty() ? to_bytes(constant.data)
                                          : read_external(constant.external, size, folder_);
  if (bytes.size() != size)
    refuse("has {} bytes, but the shape {}", bytes.size(), join(constant.dims, "x"));
  return Tensor{.dtype = *dtype, .dims = constant.dims, .data = share(std::move(bytes))};
}

// Models exported from quantization-aware training keep float weights, and quantize them in a node.
std::optional<Tensor> Tracer::quantized(const Node& node, int depth) const {
  std::optional<Tensor> tensor = constant(input_of(node, 0), depth);
  const std::optional<DType> dtype = quantized_type(node.outputs[0], input_of(node, 2));
  if (!tensor || !dtype || integer_of(node, "block_size", 0) != 0) return std::nullopt;
  const int one_step_left = std::max(depth, max_chain - 1);
  const std::optional<Tensor> scale = constant(input_of(node, 1), one_step_left);
  const std::optional<Tensor> zero_point = constant(input_of(node, 2), one_step_left);
  if (!scale || (!zero_point && !input_of(node, 2).empty())) return std::nullopt;
  const std::vector<double> scales = numbers_of(*scale);
  const std::vector<double> zero_points =
      zero_point ? numbers_of(*zero_point) : std::vector<double>(scales.size());

  const auto rank = static_cast<int64_t>(tensor->dims.size());
  int64_t axis = integer_of(node, "axis", 1);
  axis += axis < 0 ? rank : 0;
  const bool per_axis = axis >= 0 && axis < rank && tensor->dims[axis] == scale->count();
  if ((!per_axis && scales.size() != 1) || zero_points.size() != scales.size()) {
    refuse("its scales do not fit its shape {}", join(tensor->dims, "x"));
  }
  const int64_t run =
      per_axis ? element_count({tensor->dims.begin() + axis + 1, tensor->dims.end()}) : 1;
  std::vector<double> values = numbers_of(*tensor);
  for (size_t index = 0; index < values.size(); ++index) {
    const size_t channel = index / run % scales.size();
    values[index] =
        std::rint(static_cast<float>(values[index]) / static_cast<float>(scales[channel])) +
        zero_points[channel];
  }
  tensor->dtype = *dtype;
  tensor->data = make_values(*dtype, values);
  return tensor;
}

std::optional<Tensor> Tracer::constant(const std::string& value, int depth) const {
  if (graph_.ambiguous.contains(value)) return std::nullopt;
  if (const auto found = graph_.constants.find(value); found != graph_.constants.end()) {
    return within(value, [&] { return stored(found->second); });
  }
  const Node* node = producer(value);
  if (!node || depth >= max_chain) return std::nullopt;
  if (node->op == "QuantizeLinear")
    return within(value, [&] { return quantized(*node, depth + 1); });
  if (!is_among(node->op, "Identity DequantizeLinear Transpose")) return std::nullopt;
  std::optional<Tensor> tensor = constant(input_of(*node, 0), depth + 1);
  if (!tensor || node->op != "Transpose") return tensor;
  Dims order(tensor->dims.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (const auto given = node->integers.find("perm"); given != node->integers.end())
    order = given->second;
  return within(value, [&] { return transposed(std::move(*tensor), order); });
}

std::optional<double> Tracer::scalar(const std::string& value) const {
  const std::optional<Tensor> tensor = constant(value);
  return tensor && tensor->count() == 1 ? std::optional(numbers_of(*tensor)[0]) : std::nullopt;
}

}  // namespace isadiff::onnx_graph
