// gemm as oneDNN's BLAS-like functions, which take row-major matrices.
#include <algorithm>

#include "ops/ops.hpp"

namespace isadiff::onednn {
namespace {

struct Matrix {
  char transpose;
  int64_t leading;
  void* data;
};

Matrix matrix_of(const Call& call, std::string_view name) {
  const isadiff_tensor& tensor = call.tensor(name);
  for (const int inner : {1, 0}) {
    const int64_t leading = tensor.strides[1 - inner];
    const bool fits = tensor.strides[inner] == 1 && leading >= tensor.dims[inner];
    if (fits && (inner == 1 || name != "dst"))
      return {inner == 1 ? 'N' : 'T', leading, tensor.data};
  }
  throw Unsupported("needs contiguous rows, or columns in src and weights");
}

int32_t zero_point_of(const Call& call, std::string_view name) {
  const isadiff_tensor* zero_points = call.find(name);
  return zero_points && zero_points->bytes > 0 ? *call.data<int32_t>(name) : 0;
}

// With alpha == 0 and beta == 0, dnnl_sgemm computes 0 * C, so C is an input, and the manual rules
// out NaN in inputs. This replaces the harness's NaN poison with a finite value; it is non-zero so
// that an element which is never written is still a mismatch.
void fill_with_finite_values(const Matrix& c, int64_t row_count, int64_t column_count) {
  constexpr float finite_poison = 12345;
  for (int64_t row = 0; row < row_count; ++row) {
    std::fill_n(static_cast<float*>(c.data) + row * c.leading, column_count, finite_poison);
  }
}

template <class Gemm>
void call_int8_gemm(const Call& call, Gemm gemm) {
  const Matrix a = matrix_of(call, "src");
  const Matrix b = matrix_of(call, "weights");
  const Matrix c = matrix_of(call, "dst");
  const isadiff_tensor* bias = call.find("bias");
  const int32_t no_bias = 0;
  char bias_kind = 'F';
  if (bias && bias->dims[0] != 1) bias_kind = 'C';
  if (bias && bias->dims[1] != 1) bias_kind = 'R';
  check(call.checked(gemm, a.transpose, b.transpose, bias_kind, call.size("m"), call.size("n"),
                     call.size("k"), call.real("alpha"), a.data, a.leading,
                     zero_point_of(call, "src_zero_points"), b.data, b.leading,
                     zero_point_of(call, "weights_zero_points"), call.real("beta"), c.data,
                     c.leading, bias ? call.data<const int32_t>("bias") : &no_bias),
        "execution");
}

}  // namespace

void run_sgemm(const Call& call) {
  const Matrix a = matrix_of(call, "src");
  const Matrix b = matrix_of(call, "weights");
  const Matrix c = matrix_of(call, "dst");
  if (call.real("alpha") == 0 && call.real("beta") == 0) {
    fill_with_finite_values(c, call.size("m"), call.size("n"));
  }
  call.set_implementation("dnnl_sgemm");
  check(call.checked(DNNL(sgemm), a.transpose, b.transpose, call.size("m"), call.size("n"),
                     call.size("k"), call.real("alpha"), a.data, a.leading, b.data, b.leading,
                     call.real("beta"), c.data, c.leading),
        "execution");
}

void run_int8_gemm(const Call& call) {
  if (call.tensor("src").dtype == ISADIFF_U8) {
    call.set_implementation("dnnl_gemm_u8s8s32");
    return call_int8_gemm(call, DNNL(gemm_u8s8s32));
  }
  call.set_implementation("dnnl_gemm_s8s8s32");
  call_int8_gemm(call, DNNL(gemm_s8s8s32));
}

}  // namespace isadiff::onednn
