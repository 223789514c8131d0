// gemm as the matmul and inner product primitives.
#include <array>

#include "api/attributes.hpp"
#include "ops/ops.hpp"

namespace isadiff::onednn {
namespace {

// `dim` counts from the end.
bool is_contiguous(const isadiff_tensor& tensor, int dim) {
  if (tensor.block_count == 0) return tensor.strides[tensor.rank + dim] == 1;
  return tensor.blocks[tensor.block_count - 1].dim == tensor.rank + dim;
}

// The manual's rule is about strides, so with sizes of 1 it admits more than a contract can say.
void require_documented_strides(const Call& call) {
  for (const char* name : {"src", "weights"}) {
    if (!is_contiguous(call.tensor(name), -1) && !is_contiguous(call.tensor(name), -2)) {
      throw Unsupported("needs contiguous rows or columns in src and weights");
    }
  }
  if (!is_contiguous(call.tensor("dst"), -1)) throw Unsupported("needs contiguous rows in dst");
}

// Before 3.13, the manual allows a non-zero mask only for the weights. A contract cannot state
// this, because contracts are listed before the library is loaded.
void require_documented_dst_scales(const Call& call) {
  const isadiff_tensor* scales = call.find("dst_scales");
  if (scales && mask_of(*scales) != 0 && DNNL(version)()->minor < 13) {
    throw Unsupported("dst_scales must be per tensor before oneDNN 3.13");
  }
}

}  // namespace

void run_matmul(const Call& call) {
  require_documented_strides(call);
  require_documented_dst_scales(call);
  Primitive primitive(call);
  const DescView src = primitive.bind(DNNL_ARG_SRC, "src");
  const DescView weights = primitive.bind(DNNL_ARG_WEIGHTS, "weights");
  const DescView bias = primitive.bind(DNNL_ARG_BIAS, "bias");
  const DescView dst = primitive.bind(DNNL_ARG_DST, "dst");
  add_attributes(primitive);
  if (call.tensor("src").dtype == ISADIFF_F32 && call.tensor("weights").dtype != ISADIFF_F32) {
    const int apply_to_integers = 1;
    check(DNNL(primitive_attr_set_fpmath_mode_v2)(primitive.attr(), dnnl_fpmath_mode_strict,
                                                  apply_to_integers),
          "asking for weight decompression");
  }
  primitive.run([&](dnnl_prop_kind_t) {
    return make("problem", DNNL(matmul_primitive_desc_create), engine(), src, weights, bias, dst,
                primitive.attr());
  });
}

void run_inner_product(const Call& call) {
  if (const isadiff_tensor* bias = call.find("bias"); bias && bias->dims[1] != call.size("n")) {
    throw Unsupported("needs one bias for each column");
  }
  Primitive primitive(call);
  const isadiff_tensor& k_by_n = call.tensor("weights");
  const std::array transposed{1, 0};
  const DescView src = primitive.bind(DNNL_ARG_SRC, "src");
  const DescView weights = primitive.bind(
      DNNL_ARG_WEIGHTS, k_by_n,
      make("transpose", DNNL(memory_desc_permute_axes), describe(k_by_n).get(), transposed.data()));
  const DescView bias = primitive.bind_vector(DNNL_ARG_BIAS, "bias");
  const DescView dst = primitive.bind(DNNL_ARG_DST, "dst");
  add_attributes(primitive, 1);
  primitive.run([&](dnnl_prop_kind_t kind) {
    return make("problem", DNNL(inner_product_forward_primitive_desc_create), engine(), kind, src,
                weights, bias, dst, primitive.attr());
  });
}

}  // namespace isadiff::onednn
