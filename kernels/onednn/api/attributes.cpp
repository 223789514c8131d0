#include "attributes.hpp"

#include <algorithm>
#include <array>

namespace isadiff::onednn {
namespace {

constexpr std::array<std::pair<std::string_view, dnnl_alg_kind_t>, 25> algorithms{{
    {"relu", dnnl_eltwise_relu},
    {"leaky_relu", dnnl_eltwise_relu},
    {"clip", dnnl_eltwise_clip},
    {"linear", dnnl_eltwise_linear},
    {"abs", dnnl_eltwise_abs},
    {"sqrt", dnnl_eltwise_sqrt},
    {"exp", dnnl_eltwise_exp},
    {"log", dnnl_eltwise_log},
    {"tanh", dnnl_eltwise_tanh},
    {"logistic", dnnl_eltwise_logistic},
    {"elu", dnnl_eltwise_elu},
    {"swish", dnnl_eltwise_swish},
    {"hardswish", dnnl_eltwise_hardswish},
    {"gelu_erf", dnnl_eltwise_gelu_erf},
    {"gelu_tanh", dnnl_eltwise_gelu_tanh},
    {"add", dnnl_binary_add},
    {"sub", dnnl_binary_sub},
    {"mul", dnnl_binary_mul},
    {"div", dnnl_binary_div},
    {"min", dnnl_binary_min},
    {"max", dnnl_binary_max},
    {"softmax", dnnl_softmax_accurate},
    {"log_softmax", dnnl_softmax_log},
    {"average", dnnl_pooling_avg_exclude_padding},
    {"average_with_padding", dnnl_pooling_avg_include_padding},
}};

dnnl_status_t append(Primitive& primitive, dnnl_post_ops_t chain, const isadiff_post_op& post_op) {
  if (post_op.kind == ISADIFF_POST_SUM) {
    const auto zero_point = static_cast<int32_t>(post_op.beta);
    if (static_cast<float>(zero_point) != post_op.beta) {
      throw Unsupported("the zero point of a sum must be a whole number");
    }
    const auto dst = primitive.call().tensor("dst").dtype;
    if (zero_point != 0 && dst != ISADIFF_S32 && dst != ISADIFF_S8 && dst != ISADIFF_U8) {
      throw Unsupported("a sum takes a zero point only into integers");
    }
    return DNNL(post_ops_append_sum)(chain, post_op.alpha, zero_point, dnnl_data_type_undef);
  }
  const dnnl_alg_kind_t algorithm = algorithm_of(post_op.function);
  if (post_op.kind == ISADIFF_POST_ELTWISE) {
    return DNNL(post_ops_append_eltwise)(chain, algorithm,
                                         alpha_of(post_op.function, post_op.alpha), post_op.beta);
  }
  const int arg = DNNL_ARG_ATTR_MULTIPLE_POST_OP(DNNL(post_ops_len)(chain)) | DNNL_ARG_SRC_1;
  return DNNL(post_ops_append_binary)(chain, algorithm, primitive.bind(arg, post_op.operand->name));
}

void add_post_ops(Primitive& primitive) {
  if (primitive.call().post_ops().empty()) return;
  const auto chain = make("post-ops", DNNL(post_ops_create));
  for (const isadiff_post_op& post_op : primitive.call().post_ops()) {
    check_accepted(append(primitive, chain.get(), post_op), "post-op");
  }
  check_accepted(DNNL(primitive_attr_set_post_ops)(primitive.attr(), chain.get()), "post-ops");
}

// The sizes of the groups along the last two dims, or nothing if there are no groups.
Dims groups_of(const isadiff_tensor& side, const isadiff_tensor& parent) {
  int dim = 0;
  while (dim < side.rank && (side.dims[dim] == 1 || side.dims[dim] == parent.dims[dim])) ++dim;
  if (dim == side.rank || element_count(side) == 0) return {};
  const int rows = side.rank - 2;
  if (rows < 0 || dim < rows) throw Unsupported("takes groups only along the last two dims");
  return {parent.dims[rows] / side.dims[rows], parent.dims[rows + 1] / side.dims[rows + 1]};
}

void add_quantization(Primitive& primitive, const std::string& parent, int arg, int channel_mask) {
  for (const bool scales : {true, false}) {
    const isadiff_tensor* side =
        primitive.call().find(parent + (scales ? "_scales" : "_zero_points"));
    if (!side) continue;
    int mask = channel_mask != 0 && mask_of(*side) != 0 ? channel_mask : mask_of(*side);
    const Dims groups = groups_of(*side, primitive.call().tensor(parent));
    if (!groups.empty()) mask |= 0b11 << (side->rank - 2);
    const auto set =
        scales ? DNNL(primitive_attr_set_scales) : DNNL(primitive_attr_set_zero_points);
    check_accepted(set(primitive.attr(), arg, mask, static_cast<int>(groups.size()), groups.data(),
                       scales ? dnnl_f32 : dnnl_s32),
                   "quantization");
    primitive.bind_vector((scales ? DNNL_ARG_ATTR_SCALES : DNNL_ARG_ATTR_ZERO_POINTS) | arg,
                          side->name);
  }
}

}  // namespace

dnnl_alg_kind_t algorithm_of(std::string_view function) {
  for (const auto& [name, algorithm] : algorithms) {
    if (name == function) return algorithm;
  }
  throw Unsupported("has no " + std::string(function));
}

float alpha_of(std::string_view function, double alpha) {
  return function == "relu" ? 0 : static_cast<float>(alpha);
}

int mask_of(const isadiff_tensor& side) {
  int mask = 0;
  for (int dim = 0; dim < side.rank; ++dim) mask |= side.dims[dim] != 1 ? 1 << dim : 0;
  return mask;
}

void add_attributes(Primitive& primitive, int weights_channel_mask) {
  add_post_ops(primitive);
  add_quantization(primitive, "src", DNNL_ARG_SRC, 0);
  add_quantization(primitive, "weights", DNNL_ARG_WEIGHTS, weights_channel_mask);
  add_quantization(primitive, "dst", DNNL_ARG_DST, 0);
}

}  // namespace isadiff::onednn
