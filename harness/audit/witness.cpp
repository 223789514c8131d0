#include "harness/audit/witness.hpp"

#include <algorithm>

#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"
#include "cases/text.hpp"
#include "cases/validate.hpp"

namespace isadiff {
namespace {

void set_windows(const Layer& layer, Case& c) {
  const size_t length = layer.dims.size() - 2;
  const auto set = [&](const char* name, const Dims& list, int64_t otherwise) {
    c.set_list(name, list.empty() ? Dims(length, otherwise) : list);
  };
  set("stride", layer.stride, 1);
  set("dilation", layer.dilation, 1);
  set("pad_before", layer.pad_before, 0);
  set("pad_after", layer.pad_after, 0);
  validate_params(c);
  if (!layer.auto_pad.starts_with("SAME")) return;
  Dims smaller, larger;
  for (size_t dim = 0; dim < length; ++dim) {
    const int64_t stride = c.sizes("stride")[dim];
    const int64_t extent = (c.sizes("kernel")[dim] - 1) * c.sizes("dilation")[dim] + 1;
    const int64_t total = std::max<int64_t>(extent - 1 - (c.sizes("input")[dim] - 1) % stride, 0);
    smaller.push_back(total / 2);
    larger.push_back(total - total / 2);
  }
  c.set_list("pad_before", layer.auto_pad == "SAME_UPPER" ? smaller : larger);
  c.set_list("pad_after", layer.auto_pad == "SAME_UPPER" ? larger : smaller);
}

Case convolution_case(const Layer& layer, const Dims& src_dims) {
  const int64_t groups = src_dims.size() > 1 ? src_dims[1] / layer.inputs() : 0;
  if (src_dims.size() != layer.dims.size() || groups == 0 || src_dims[1] % layer.inputs() != 0 ||
      groups != layer.groups.value_or(groups) || layer.outputs() % groups != 0) {
    refuse("the shape {} is not (batch, channels, spatial...) for weights of {}",
           join(src_dims, "x"), join(layer.dims, "x"));
  }
  Case c(conv_op());
  c.set("mb", src_dims[0]);
  c.set("groups", groups);
  c.set("ic", layer.inputs());
  c.set("oc", layer.outputs() / groups);
  c.set_list("input", {src_dims.begin() + 2, src_dims.end()});
  c.set_list("kernel", {layer.dims.begin() + 2, layer.dims.end()});
  set_windows(layer, c);
  return c;
}

Case product_case(const Layer& layer, const Dims& src_dims) {
  if (src_dims.empty() || src_dims.back() != layer.inputs()) {
    refuse("the shape {} does not end in the layer's {} inputs", join(src_dims, "x"),
           layer.inputs());
  }
  Case c(gemm_op());
  c.set("m", element_count(src_dims) / layer.inputs());
  c.set("n", layer.outputs());
  c.set("k", layer.inputs());
  return c;
}

Bytes values_at(const Dims& places, const Bytes& values) {
  Bytes picked;
  for (const int64_t place : places) picked.push_back(values[place]);
  return picked;
}

}  // namespace

Case layer_case(const Layer& layer, DType activations, const Dims& src_dims) {
  Case c =
      layer.is_convolution() ? convolution_case(layer, src_dims) : product_case(layer, src_dims);
  c.add_main_operands(fmt::format("{}s8s32", name_of(activations)));
  for (Tensor& tensor : c.tensors) tensor.layout.any = true;
  Bytes weights = layer.weights;
  if (!layer.is_convolution()) {
    Geometry(layer.dims, parse_layout("ba", 2)).scatter(layer.weights.data(), weights.data(), 1);
  }
  c.tensor("weights").data = share(std::move(weights));
  validate(c);
  return c;
}

Case witness_of(const Layer& layer, const Risk& risk) {
  const int64_t length = layer.inputs() * layer.taps();
  const auto is_odd = [](std::byte weight) { return (static_cast<int>(weight) & 1) == 1; };
  const int64_t first_odd = std::ranges::find_if(layer.weights, is_odd) - layer.weights.begin();
  const int64_t output = risk.overflows() ? risk.worst_output : first_odd / length;
  const auto begin = layer.weights.begin() + output * length;
  Layer filter{.dims = layer.dims, .weights = {begin, begin + length}};
  filter.dims[0] = 1;

  // oneDNN would halve the weights of a signed convolution instead, so that gets unsigned inputs.
  const ActivationRange range = layer.range();
  const int shift = risk.overflows() && layer.is_convolution() ? range.shift() : 0;
  const auto activation = [&](int value) { return static_cast<std::byte>(value + shift); };
  const bool shifts_weights = saturating_model(layer, risk.pairing).shifts_weights;
  Bytes inputs(length, activation(risk.overflows() && !shifts_weights ? range.low : 0));
  if (risk.overflows()) {
    for (const WeightPair& pair : pairs_at_risk(layer, risk.pairing, output)) {
      if ((pair.sum < 0) != (risk.worst_error < 0)) continue;
      for (const int64_t at : pair.at)
        inputs[at % length] = activation(shifts_weights ? pair.activation : range.high);
    }
    // Which kernel a convolution gets depends on its input's size, but any product shows the pairs.
    if (risk.pairing != Pairing::channels) {
      const Dims places = risk.pairing == Pairing::halves ? places_by_tap(layer)
                                                          : paired_places(layer, risk.pairing);
      filter = {.dims = {1, std::ssize(places)}, .weights = values_at(places, filter.weights)};
      inputs = values_at(places, inputs);
    }
  } else {
    inputs[first_odd % length] = activation(range.low);
  }

  const Dims src_dims = filter.dims;
  if (risk.overflows() && risk.pairing == Pairing::halves) {
    // With AVX-512, a single output goes to another kernel, which does not cut its sum.
    const Bytes copy = filter.weights;
    filter.weights.append_range(copy);
    filter.dims[0] = 2;
  }
  Case c = layer_case(filter, shift != 0 ? DType::u8 : range.dtype(), src_dims);
  c.tensor("src").data = share(std::move(inputs));
  c.note = fmt::format(
      "Output {} of layer {}{}{}.", output, layer.name,
      filter.dims.size() < layer.dims.size() ? ", as a product with the same pairs" : "",
      shift != 0 ? ", with 128 added to the activations" : "");
  return c;
}

}  // namespace isadiff
