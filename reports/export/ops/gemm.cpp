#include <algorithm>

#include "cases/import/tags.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"
#include "reports/export/benchdnn_words.hpp"
#include "reports/export/op_writers.hpp"
#include "reports/export/operand_shapes.hpp"
#include "reports/export/program.hpp"

namespace isadiff::exporting {
namespace {

bool is_plain_product(const Case& c) { return c.real("alpha") == 1 && c.real("beta") == 0; }

std::string matmul_line(const Case& c) {
  const Operands operands{c.tensor("src"), c.tensor("weights"), c.tensor("dst")};
  for (size_t dim = 0; dim < c.list_length(); ++dim) {
    if (operands[0].dims[dim] == 1 && operands[1].dims[dim] == 1 && operands[2].dims[dim] != 1)
      refuse("benchdnn cannot broadcast both src and weights along one dim");
  }
  const bool decompresses = !is_integer(operands[0].dtype) && is_integer(operands[1].dtype);
  return fmt::format("--matmul --dt={} {}{}{}{}{}{}:{}", colon_list(operands, type_text),
                     bias_type(c),
                     c.find("bias") ? fmt::format("--bia_mask={} ", mask_of(c.tensor("bias"))) : "",
                     layouts(operands), decompresses ? "--attr-fpmath=strict:true " : "",
                     attributes(c), join(operands[0].dims, "x"), join(operands[1].dims, "x"));
}

std::string inner_product_line(const Case& c) {
  require_dense(c);
  if (c.list_length() > 0) refuse("an inner product has no batch");
  Operands operands{c.tensor("src"), c.tensor("weights"), c.tensor("dst")};
  operands[1].layout = dnnl::with_dims_renamed(operands[1].layout, {1, 0});
  return fmt::format("--ip --dir={} --dt={} {}{}{}mb{}ic{}oc{}", pass_of(c),
                     colon_list(operands, type_text), bias_type(c), layouts(operands),
                     attributes(c, true), c.size("m"), c.size("k"), c.size("n"));
}

std::string gemm_line(const Case& c, std::string_view kernel) {
  if (!is_plain_product(c)) refuse("benchdnn's matmul has no alpha or beta");
  return kernel == "inner_product" ? inner_product_line(c) : matmul_line(c);
}

std::string matmul_call(OnednnCall& call) {
  const Case& c = call.c;
  const Words words{"cpu",
                    call.bind("SRC", "src"),
                    call.bind("WEIGHTS", "weights"),
                    call.bind("BIAS", "bias"),
                    call.bind("DST", "dst"),
                    "attr"};
  call.add_attributes();
  if (!is_integer(c.tensor("src").dtype) && is_integer(c.tensor("weights").dtype)) {
    call.add("attr.set_fpmath_mode(fpmath_mode::strict, true)");
  }
  return call.finish("matmul", words);
}

std::string inner_product_call(OnednnCall& call) {
  if (call.c.list_length() > 0) refuse("an inner product has no batch");
  const Words words{"cpu",
                    call.prop_kind(),
                    call.bind("SRC", "src"),
                    call.bind("WEIGHTS", "weights", ".permute_axes({1, 0})"),
                    call.bind_vector("BIAS", "bias"),
                    call.bind("DST", "dst"),
                    "attr"};
  call.add_attributes(1);
  return call.finish("inner_product_forward", words);
}

std::string blas_like(OnednnCall& call) {
  const Case& c = call.c;
  const bool integer = c.types() == "u8s8s32" || c.types() == "s8s8s32";
  const BlasMatrix src = blas_matrix(c.tensor("src"));
  const BlasMatrix weights = blas_matrix(c.tensor("weights"));
  const BlasMatrix dst = blas_matrix(c.tensor("dst"));
  const auto is_taken = [&](const Tensor& side) {
    if (side.name == "bias") return integer && side.dtype == DType::s32 && mask_of(side) != 3;
    return !side.name.contains('_') ||
           (side.name.ends_with("points") && side.name[0] != 'd' && side.count() == 1);
  };
  if ((!integer && c.types() != "f32") || dst.by_columns || !c.post_ops.empty() ||
      !std::ranges::all_of(c.tensors, is_taken)) {
    refuse(
        "oneDNN's gemm functions cannot take this case, and its primitives have no alpha or beta");
  }
  const std::string head =
      fmt::format("'{}', '{}'", src.by_columns ? 'T' : 'N', weights.by_columns ? 'T' : 'N');
  const std::string sizes =
      fmt::format("{}, {}, {}, {}", c.size("m"), c.size("n"), c.size("k"), call.real("alpha"));
  const std::string tail = fmt::format("{}, dst, {}", call.real("beta"), dst.leading);
  const auto checked = [](const std::string& call_text) {
    return fmt::format("  error::wrap_c_api(\n      {},\n      \"the call failed\");\n", call_text);
  };
  if (!integer)
    return checked(fmt::format("dnnl_sgemm({}, {}, src, {}, weights, {}, {})", head, sizes,
                               src.leading, weights.leading, tail));
  const auto zero_point = [&](const std::string& name) { return c.find(name) ? "*" + name : "0"; };
  const Tensor* bias = c.find("bias");
  return (bias ? "" : "  const int32_t bias[] = {0};\n") +
         checked(fmt::format("dnnl_gemm_{}({}, '{}', {}, src, {}, {}, weights, {}, {}, {}, bias)",
                             c.types(), head, "FCR"[bias ? mask_of(*bias) : 0], sizes, src.leading,
                             zero_point("src_zero_points"), weights.leading,
                             zero_point("weights_zero_points"), tail));
}

std::string gemm_call(OnednnCall& call, std::string_view kernel) {
  const bool plain = is_plain_product(call.c);
  if (kernel.empty())
    kernel = plain && !call.c.implementation.starts_with("dnnl_") ? "matmul" : "sgemm";
  if (is_among(kernel, "sgemm int8_gemm")) return blas_like(call);
  if (!is_among(kernel, "matmul inner_product"))
    refuse("oneDNN has no kernel '{}' for gemm", kernel);
  if (!plain) refuse("oneDNN's primitives have no alpha or beta");
  return kernel == "matmul" ? matmul_call(call) : inner_product_call(call);
}

// The layout of dst picks the storage order, and an input that differs from it is transposed.
std::string cblas_call(const Case& c) {
  const DType dtype = c.tensor("dst").dtype;
  if ((c.types() != "f32" && c.types() != "f64") || c.tensors.size() != 3 || !c.post_ops.empty()) {
    refuse("CBLAS has only gemm in f32 or f64, without bias or post-ops");
  }
  const BlasMatrix src = blas_matrix(c.tensor("src"));
  const BlasMatrix weights = blas_matrix(c.tensor("weights"));
  const BlasMatrix dst = blas_matrix(c.tensor("dst"));
  const auto transpose = [&](BlasMatrix input) {
    return input.by_columns == dst.by_columns ? "CblasNoTrans" : "CblasTrans";
  };
  return fmt::format(
      "  cblas_{}gemm({}, {}, {}, {}, {}, {},\n              {}, src, {}, weights, {}, {}, dst, "
      "{});\n",
      dtype == DType::f32 ? 's' : 'd', dst.by_columns ? "CblasColMajor" : "CblasRowMajor",
      transpose(src), transpose(weights), c.size("m"), c.size("n"), c.size("k"),
      cpp_number(c.real("alpha"), dtype), src.leading, weights.leading,
      cpp_number(c.real("beta"), dtype), dst.leading);
}

}  // namespace

OpWriters gemm_writers() { return {gemm_line, gemm_call, cblas_call}; }

}  // namespace isadiff::exporting
