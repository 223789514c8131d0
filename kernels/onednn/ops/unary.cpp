// The ops whose dst has the dims of their src.
#include "api/attributes.hpp"
#include "ops/ops.hpp"

namespace isadiff::onednn {
namespace {

// dnnl_rms_norm, which older headers lack and older releases reject.
constexpr unsigned rms_flag = 0x20;

struct Unary : Primitive {
  explicit Unary(const Call& call)
      : Primitive(call), src(bind(DNNL_ARG_SRC, "src")), dst(bind(DNNL_ARG_DST, "dst")) {
    add_attributes(*this);
  }

  DescView src;
  DescView dst;
};

}  // namespace

void run_softmax(const Call& call) {
  Unary op(call);
  const int rank = call.tensor("src").rank;
  const int axis = (static_cast<int>(call.size("axis")) + rank) % rank;
  op.run([&](dnnl_prop_kind_t kind) {
    return make("problem", DNNL(softmax_forward_primitive_desc_create), engine(), kind,
                algorithm_of(call.choice("algorithm")), op.src, op.dst, axis, op.attr());
  });
}

void run_eltwise(const Call& call) {
  Unary op(call);
  const std::string_view function = call.choice("function");
  op.run([&](dnnl_prop_kind_t kind) {
    return make("problem", DNNL(eltwise_forward_primitive_desc_create), engine(), kind,
                algorithm_of(function), op.src, op.dst, alpha_of(function, call.real("alpha")),
                static_cast<float>(call.real("beta")), op.attr());
  });
}

void run_reorder(const Call& call) {
  Unary op(call);
  op.run([&](dnnl_prop_kind_t) {
    return make("problem", DNNL(reorder_primitive_desc_create), op.src, engine(), op.dst, engine(),
                op.attr());
  });
}

void run_layer_normalization(const Call& call) {
  Unary op(call);
  unsigned flags = call.choice("algorithm") == "rms" ? rms_flag : 0;
  if (op.bind_vector(DNNL_ARG_SCALE, "scale")) flags |= dnnl_use_scale;
  if (op.bind_vector(DNNL_ARG_SHIFT, "shift")) flags |= dnnl_use_shift;
  op.provide(DNNL_ARG_MEAN, "mean");
  op.provide(DNNL_ARG_VARIANCE, "variance");
  const DescView default_statistics = nullptr;
  op.run(
      [&](dnnl_prop_kind_t kind) {
        return make("problem", DNNL(layer_normalization_forward_primitive_desc_create), engine(),
                    kind, op.src, op.dst, default_statistics,
                    static_cast<float>(call.real("epsilon")), flags, op.attr());
      },
      Training::own_code);
}

}  // namespace isadiff::onednn
