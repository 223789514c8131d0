#include "harness/audit/sample.hpp"

#include <cmath>

#include "cases/input_error.hpp"
#include "cases/tensor_file.hpp"
#include "harness/audit/witness.hpp"
#include "reference/reference.hpp"

namespace isadiff {

ActivationSample::ActivationSample(const std::filesystem::path& path, Layer& layer)
    : file_(path.string()) {
  constexpr int64_t max_elements = 1 << 28;
  TensorFile file(path);
  dims_ = file.dims();
  if (element_count(dims_) > max_elements)
    refuse("{}: over the limit of {} activations", file_, max_elements);
  values_.resize(element_count(dims_));
  load(file.dtype(), file.read_all().data(), values_);
  if (!layer.activations && file.dtype() == DType::s8) layer.activations = signed_activations;
  const ActivationRange range = layer.range();
  if (!is_integer(file.dtype())) {
    if (!layer.activation_scale) {
      refuse("{}: holds floats, and the model gives no scale for them; quantize them to u8 or s8",
             file_);
    }
    for (double& value : values_) {
      const double steps =
          std::rint(static_cast<float>(value) / static_cast<float>(*layer.activation_scale));
      value = round_to(range.dtype(), steps + layer.activation_zero_point);
    }
  }
  for (const double value : values_) {
    if (value < range.low || value > range.high) {
      refuse("{}: holds {}, outside the layer's activations {}..{}", file_, value, range.low,
             range.high);
    }
  }
}

SampleEffect ActivationSample::effect(const Layer& layer, const Risk& risk) const {
  const ActivationRange range = layer.range();
  const int shift = risk.overflows() && layer.is_convolution() ? range.shift() : 0;
  const DType dtype = shift != 0 ? DType::u8 : range.dtype();
  std::vector<double> values = values_;
  for (double& value : values) value += shift;
  Case c = within(file_, [&] { return layer_case(layer, dtype, dims_); });
  c.tensor("src").data = make_values(dtype, values);
  SampleEffect effect{.outputs = c.tensor("dst").count()};
  if (risk.is_safe()) return effect;

  std::vector<Model> models;
  for (const Pairing pairing : risk.overflowing) models.push_back(saturating_model(layer, pairing));
  if (models.empty()) models.push_back({.halved_weights = true});
  const Bytes right = compute_reference(c).front().value;
  for (const Model& model : models) {
    const Bytes wrong = compute_reference(c, model).front().value;
    int64_t affected = 0;
    for (int64_t index = 0; index < effect.outputs; ++index) {
      const int64_t error =
          std::abs(load(DType::s32, right.data(), index) - load(DType::s32, wrong.data(), index));
      affected += error != 0;
      effect.largest_error = std::max(effect.largest_error, error);
    }
    effect.affected = std::max(effect.affected, affected);
  }
  return effect;
}

}  // namespace isadiff
