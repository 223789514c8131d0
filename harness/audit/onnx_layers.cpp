#include "harness/audit/onnx_layers.hpp"

#include <algorithm>
#include <numeric>

#include "cases/input_error.hpp"
#include "cases/words.hpp"
#include "harness/audit/onnx_values.hpp"

namespace isadiff {
namespace {

using namespace onnx_graph;

enum class Kind : uint8_t { convolution, product, unknown };
constexpr size_t none = SIZE_MAX;

// The activations are the first input. The rest are the positions of other inputs.
struct Contraction {
  std::string_view ops;
  Kind kind;
  size_t weights;
  size_t scale = none;
  size_t zero_point = none;
  bool dequantized = false;  // A float op, which runtimes fuse with the DequantizeLinear before it.
};

constexpr std::array<Contraction, 11> contractions{{
    {"QLinearConv", Kind::convolution, 3, 1, 2},
    {"QLinearMatMul QGemm", Kind::product, 3, 1, 2},
    {"ConvInteger", Kind::convolution, 1, none, 2},
    {"MatMulInteger", Kind::product, 1, none, 2},
    {"MatMulIntegerToFloat", Kind::product, 1, 2, 4},
    {"QAttention", Kind::product, 1, 3, 6},
    {"DynamicQuantizeMatMul", Kind::product, 1},
    {"DynamicQuantizeLSTM", Kind::unknown, 1},
    {"QLinearConvTranspose", Kind::unknown, 3},
    {"Conv", Kind::convolution, 1, 1, 2, true},
    {"MatMul Gemm", Kind::product, 1, 1, 2, true},
}};

void set_activations(const Contraction& form, const Node& node, const Tracer& tracer,
                     Layer& layer) {
  const Node* source = form.dequantized ? tracer.dequantizer(input_of(node, 0)) : &node;
  layer.float_activations = !source && !tracer.may_be_quantized(input_of(node, 0));
  if (!source) return;
  const std::string& zero_point = input_of(*source, form.zero_point);
  const std::optional<DType> dtype = tracer.quantized_type(input_of(*source, 0), zero_point);
  layer.activations = dtype == DType::s8 ? signed_activations : ActivationRange{};
  layer.activation_scale = tracer.scalar(input_of(*source, form.scale));
  layer.activation_zero_point = tracer.scalar(zero_point).value_or(0);
}

void set_convolution(const Node& node, const Tensor& weights, Layer& layer) {
  if (weights.dims.size() < 3 || weights.dims.size() > 5) refuse("its weights need 3 to 5 dims");
  layer.set_weights(*values_of(weights), weights.dims, "oix");
  const auto list = [&](const char* name) {
    return node.integers.contains(name) ? node.integers.at(name) : Dims();
  };
  layer.groups = integer_of(node, "group", 1);
  layer.stride = list("strides");
  layer.dilation = list("dilations");
  const Dims pads = list("pads");
  layer.pad_before.assign(pads.begin(), pads.begin() + pads.size() / 2);
  layer.pad_after.assign(pads.begin() + pads.size() / 2, pads.end());
  if (node.texts.contains("auto_pad")) layer.auto_pad = node.texts.at("auto_pad");
}

// The columns of all matrices of a batch count as outputs.
void set_product(const Node& node, Tensor weights, Layer& layer) {
  if (weights.dims.empty()) refuse("its weights have no dims");
  if (weights.dims.size() > 1 && integer_of(node, "transB", 0) == 0) {
    Dims order(weights.dims.size());
    std::ranges::iota(order, 0);
    std::swap(order.end()[-1], order.end()[-2]);
    weights = transposed(std::move(weights), order);
  }
  const int64_t outputs = element_count({weights.dims.begin(), weights.dims.end() - 1});
  layer.set_weights(*values_of(weights), {outputs, weights.dims.back()}, "oix");
}

void describe(const Contraction& form, const Node& node, const Tracer& tracer, Layer& layer) {
  set_activations(form, node, tracer, layer);
  std::optional<Tensor> weights = tracer.constant(input_of(node, form.weights));
  if (form.kind == Kind::unknown) {
    layer.unchecked = fmt::format("the pairing in {} is not known", node.op);
  } else if (!layer.activations && !layer.float_activations) {
    layer.unchecked = "its activations may be quantized, but cannot be traced to their type";
  } else if (!weights || !is_integer(weights->dtype)) {
    layer.unchecked = "its weights cannot be traced to an 8-bit constant";
  } else if (weights->dtype != DType::s8) {
    layer.unchecked = fmt::format("its weights are {}, which libraries multiply in different ways",
                                  name_of(weights->dtype));
  } else if (form.kind == Kind::convolution) {
    set_convolution(node, *weights, layer);
  } else {
    set_product(node, std::move(*weights), layer);
  }
}

bool has_any_part(const std::string& op, std::string_view parts) {
  return std::ranges::any_of(fields_of(parts, ' '),
                             [&](std::string_view part) { return op.contains(part); });
}

// Runtimes add fused ops faster than we can list them, and other domains may hold anything.
bool may_multiply(const Node& node) {
  const bool familiar = node.domain.empty() || is_among(node.domain, "ai.onnx com.microsoft");
  return !familiar || has_any_part(node.op, "Conv MatMul Gemm Attention LSTM GRU RNN Einsum MoE");
}

}  // namespace

void find_onnx_layers(const Graph& graph, const std::filesystem::path& folder,
                      const LayerVisitor& visit) {
  const Tracer tracer(graph, folder);
  const auto may_be_quantized = [&](const std::string& value) {
    return tracer.may_be_quantized(value);
  };
  for (const Node& node : graph.nodes) {
    const auto form = std::ranges::find_if(
        contractions, [&](const Contraction& row) { return is_among(node.op, row.ops); });
    Layer layer{.name = !node.name.empty()      ? node.name
                        : !node.outputs.empty() ? node.outputs[0]
                                                : node.op};
    if (form != contractions.end()) {
      if (form->dequantized && !may_be_quantized(input_of(node, form->weights))) continue;
      within(layer.name, [&] { describe(*form, node, tracer, layer); });
    } else {
      if (!may_multiply(node) || std::ranges::none_of(node.inputs, may_be_quantized)) continue;
      layer.unchecked = fmt::format("the pairing in {} is not known", node.op);
    }
    visit(std::move(layer));
  }
  for (const auto& [name, ops] : graph.ops_of_functions) {
    const auto quantizes = [](const std::string& op) {
      return has_any_part(op, "uantize QLinear Integer QGemm QAttention");
    };
    if (std::ranges::any_of(ops, quantizes))
      visit({.name = name,
             .unchecked = "is a function of the model; inline it first, as onnx.inliner does"});
  }
}

}  // namespace isadiff
