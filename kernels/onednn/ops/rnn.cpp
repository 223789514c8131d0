#include <algorithm>

#include "api/attributes.hpp"
#include "ops/ops.hpp"

namespace isadiff::onednn {
namespace {

dnnl_rnn_direction_t direction_of(std::string_view name) {
  if (name == "forward") return dnnl_unidirectional_left2right;
  if (name == "backward") return dnnl_unidirectional_right2left;
  return name == "concat" ? dnnl_bidirectional_concat : dnnl_bidirectional_sum;
}

// oneDNN always needs a bias.
DescView bind_bias(Primitive& primitive) {
  const Call& call = primitive.call();
  if (call.find("bias")) return primitive.bind(DNNL_ARG_BIAS, "bias");
  const Dims weights = dims_of(call.tensor("weights"));
  const Dims dims{weights[0], weights[1], call.choice("cell") == "lbr_gru" ? 4 : weights[3],
                  weights[4]};
  const size_t count = dims[0] * dims[1] * dims[2] * dims[3];
  auto* zeros = call.allocate<float>("bias", count);
  std::fill_n(zeros, count, 0.0F);
  isadiff_tensor bias{};
  bias.name = "bias";
  bias.data = zeros;
  bias.bytes = count * sizeof(float);
  return primitive.bind(DNNL_ARG_BIAS, bias, describe(dims, dnnl_f32, dnnl_ldgo));
}

// Only the library's own layout holds the sums that it needs of int8 weights.
DescView bind_weights(Primitive& primitive, int arg, std::string_view name) {
  isadiff_tensor weights = primitive.call().tensor(name);
  if (weights.dtype == ISADIFF_S8) weights.any_layout = 1;
  return primitive.bind(arg, weights, describe(weights));
}

// oneDNN divides weights by their scales, where isadiff multiplies.
void add_quantization(Primitive& primitive) {
  const Call& call = primitive.call();
  check_accepted(DNNL(primitive_attr_set_rnn_data_qparams)(
                     primitive.attr(), static_cast<float>(call.real("data_scale")),
                     static_cast<float>(call.real("data_shift"))),
                 "quantization");
  std::vector<float> divisors{1};
  if (const isadiff_tensor* scales = call.find("weights_scales")) {
    const auto* values = static_cast<const float*>(scales->data);
    const Dims dims = dims_of(call.tensor("weights"));
    const int64_t count = element_count(*scales) == 1 ? 1 : dims[3] * dims[4];
    divisors.resize(count);
    for (int64_t index = 0; index < count; ++index) {
      const int64_t gate = index / dims[4] % scales->dims[3];
      divisors[index] = 1 / values[gate * scales->dims[4] + index % scales->dims[4]];
    }
  }
  const int per_gate_and_channel = 1 << 3 | 1 << 4;
  check_accepted(DNNL(primitive_attr_set_rnn_weights_qparams)(
                     primitive.attr(), static_cast<int64_t>(divisors.size()),
                     divisors.size() > 1 ? per_gate_and_channel : 0, divisors.data()),
                 "quantization");
  primitive.copy_weights_with_attributes();
}

}  // namespace

void run_rnn(const Call& call) {
  Primitive primitive(call);
  const DescView src = primitive.bind(DNNL_ARG_SRC_LAYER, "src");
  const DescView src_state = primitive.bind(DNNL_ARG_SRC_ITER, "src_state");
  const DescView src_cell = primitive.bind(DNNL_ARG_SRC_ITER_C, "src_cell");
  const DescView weights = bind_weights(primitive, DNNL_ARG_WEIGHTS_LAYER, "weights");
  const DescView weights_state = bind_weights(primitive, DNNL_ARG_WEIGHTS_ITER, "weights_state");
  const DescView bias = bind_bias(primitive);
  const DescView dst = primitive.bind(DNNL_ARG_DST_LAYER, "dst");
  const DescView dst_state = primitive.bind(DNNL_ARG_DST_ITER, "dst_state");
  const DescView dst_cell = primitive.bind(DNNL_ARG_DST_ITER_C, "dst_cell");
  if (call.tensor("weights").dtype == ISADIFF_S8) add_quantization(primitive);

  const std::string_view cell = call.choice("cell");
  const dnnl_rnn_direction_t direction = direction_of(call.choice("direction"));
  const unsigned flags = dnnl_rnn_flags_undef;
  const auto create = [&](dnnl_prop_kind_t kind) {
    if (cell == "vanilla") {
      return make("problem", DNNL(vanilla_rnn_forward_primitive_desc_create), engine(), kind,
                  algorithm_of(call.choice("activation")), direction, src, src_state, weights,
                  weights_state, bias, dst, dst_state, flags, 0.0F, 0.0F, primitive.attr());
    }
    if (cell == "lstm") {
      const DescView peephole = nullptr;
      const DescView projection = nullptr;
      return make("problem", DNNL(lstm_forward_primitive_desc_create), engine(), kind, direction,
                  src, src_state, src_cell, weights, weights_state, peephole, projection, bias, dst,
                  dst_state, dst_cell, flags, primitive.attr());
    }
    return make("problem",
                cell == "gru" ? DNNL(gru_forward_primitive_desc_create)
                              : DNNL(lbr_gru_forward_primitive_desc_create),
                engine(), kind, direction, src, src_state, weights, weights_state, bias, dst,
                dst_state, flags, primitive.attr());
  };
  primitive.run(create, Training::own_code);
}

}  // namespace isadiff::onednn
