// conv and pool: the ops that slide a window.
#include "api/attributes.hpp"
#include "ops/ops.hpp"

namespace isadiff::onednn {
namespace {

struct Window {
  explicit Window(const Call& call)
      : stride(call.sizes("stride")),
        gaps(call.sizes("dilation")),
        before(call.sizes("pad_before")),
        after(call.sizes("pad_after")) {
    for (int64_t& gap : gaps) --gap;
  }

  Dims stride;
  Dims gaps;  // oneDNN's dilation counts from 0.
  Dims before;
  Dims after;
};

// With groups, oneDNN's weights are (groups, oc, ic, kernel...).
Desc describe_weights(const isadiff_tensor& weights, int64_t groups) {
  if (groups == 1) return describe(weights);
  Dims dims = dims_of(weights);
  dims[0] /= groups;
  dims.insert(dims.begin(), groups);
  return reshaped(describe(weights), dims);
}

}  // namespace

void run_convolution(const Call& call) {
  Primitive primitive(call);
  const int64_t groups = call.size("groups");
  const isadiff_tensor& filters = call.tensor("weights");
  const DescView src = primitive.bind(DNNL_ARG_SRC, "src");
  const DescView weights =
      primitive.bind(DNNL_ARG_WEIGHTS, filters, describe_weights(filters, groups));
  const DescView bias = primitive.bind_vector(DNNL_ARG_BIAS, "bias");
  const DescView dst = primitive.bind(DNNL_ARG_DST, "dst");
  add_attributes(primitive, groups == 1 ? 0b01 : 0b11);
  const Window window(call);
  primitive.run([&](dnnl_prop_kind_t kind) {
    return make("problem", DNNL(convolution_forward_primitive_desc_create), engine(), kind,
                dnnl_convolution_direct, src, weights, bias, dst, window.stride.data(),
                window.gaps.data(), window.before.data(), window.after.data(), primitive.attr());
  });
}

void run_pooling(const Call& call) {
  Primitive primitive(call);
  const DescView src = primitive.bind(DNNL_ARG_SRC, "src");
  const DescView dst = primitive.bind(DNNL_ARG_DST, "dst");
  add_attributes(primitive);
  const Window window(call);
  const Dims kernel = call.sizes("kernel");
  const bool max = call.choice("algorithm") == "max";
  const dnnl_alg_kind_t algorithm = max ? dnnl_pooling_max : algorithm_of(call.choice("algorithm"));
  primitive.run(
      [&](dnnl_prop_kind_t kind) {
        return make("problem", DNNL(pooling_forward_primitive_desc_create), engine(), kind,
                    algorithm, src, dst, window.stride.data(), kernel.data(), window.gaps.data(),
                    window.before.data(), window.after.data(), primitive.attr());
      },
      max ? Training::own_code : Training::same_code);
}

}  // namespace isadiff::onednn
