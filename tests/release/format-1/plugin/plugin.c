/* A plugin for interface 1, built against the copy of plugin.h beside it. It uses every service of
 * isadiff_call. */
#include "isadiff/plugin.h"

#include <string.h>

typedef enum { no_fault, drops_k_tail, reads_past_src } Fault;
typedef void Multiply(const float* src, const isadiff_tensor* weights, float* sums, int64_t m);

static const isadiff_tensor* find_tensor(const isadiff_call* call, const char* name) {
  const isadiff_tensor* tensor = call->tensors;
  while (strcmp(tensor->name, name) != 0) ++tensor;
  return tensor;
}

static double get_param(const isadiff_call* call, const char* name) {
  const isadiff_param* param = call->params;
  while (strcmp(param->name, name) != 0) ++param;
  return param->values[0];
}

static void multiply(const float* src, const isadiff_tensor* weights, float* sums, int64_t m) {
  const float* values = weights->data;
  const int64_t k = weights->dims[0];
  const int64_t n = weights->dims[1];
  for (int64_t index = 0; index < m * n; ++index) {
    sums[index] = 0;
    for (int64_t depth = 0; depth < k; ++depth) {
      sums[index] += src[index / n * k + depth] *
                     values[depth * weights->strides[0] + index % n * weights->strides[1]];
    }
  }
}

static isadiff_status run_gemm(const isadiff_kernel* kernel, isadiff_call* call) {
  const Fault fault = *(const Fault*)kernel->user;
  const isadiff_tensor* src = find_tensor(call, "src");
  const isadiff_tensor* dst = find_tensor(call, "dst");
  const int64_t m = dst->dims[0];
  const int64_t n = dst->dims[1];
  const int64_t k = src->dims[1];
  if (m == 77) {
    call->set_message(call, "m=77 is not implemented");
    return ISADIFF_UNSUPPORTED;
  }
  call->set_implementation(call, kernel->name);
  float* sums = call->allocate(call, "sums", dst->bytes, sizeof(float));
  ((Multiply*)call->checked(call, (isadiff_function)multiply))(
      src->data, find_tensor(call, "weights"), sums, m);
  if (fault == drops_k_tail && k % 4 == 3) sums[0] -= ((const float*)src->data)[k - 1];
  if (fault == reads_past_src && n % 8 == 5) (void)((const volatile float*)src->data)[m * k];
  float* values = dst->data;
  const float beta = (float)get_param(call, "beta");
  for (int64_t index = 0; index < m * n; ++index) {
    values[index] = beta == 0 ? sums[index] : sums[index] + beta * values[index];
  }
  return ISADIFF_OK;
}

static isadiff_status start_library(const isadiff_plugin*, const char*, const char*, const char*,
                                    const char** text) {
  *text = "release fixture 1";
  return ISADIFF_OK;
}

#define GEMM_KERNEL(kernel_name, fault)                                                       \
  {.name = (kernel_name),                                                                     \
   .op = "gemm",                                                                              \
   .tier = "scalar",                                                                          \
   .contract = {.options = "beta", .layouts = "weights=permuted|padded", .limits = "k<=128"}, \
   .run = run_gemm,                                                                           \
   .user = &faults[fault]}

const isadiff_plugin* isadiff_plugin_entry(void) {
  static const Fault faults[] = {no_fault, drops_k_tail, reads_past_src};
  static const isadiff_kernel kernels[] = {GEMM_KERNEL("correct", no_fault),
                                           GEMM_KERNEL("drops_k_tail", drops_k_tail),
                                           GEMM_KERNEL("reads_past_src", reads_past_src)};
  static const isadiff_plugin plugin = {.version = ISADIFF_PLUGIN_VERSION,
                                        .kernels = kernels,
                                        .kernel_count = 3,
                                        .start = start_library};
  return &plugin;
}
