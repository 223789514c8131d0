// The `onednn[:LIB]` target: its tiers, and the contracts that oneDNN's manual and reference
// code define. docs/bugs.md cites the source of each exclusion.
#include <algorithm>
#include <array>

#include "api/memory.hpp"
#include "ops/ops.hpp"

namespace isadiff::onednn {
namespace {

struct Tier {
  const char* name;
  const char* cap;
  dnnl_cpu_isa_t isa;
};

constexpr std::array<Tier, 8> tiers{{
    {"sse41", "SSE41", dnnl_cpu_isa_sse41},
    {"avx", "AVX", dnnl_cpu_isa_avx},
    {"avx2", "AVX2", dnnl_cpu_isa_avx2},
    {"avx2_vnni", "AVX2_VNNI", dnnl_cpu_isa_avx2_vnni},
    {"avx512_core", "AVX512_CORE", dnnl_cpu_isa_avx512_core},
    {"avx512_core_vnni", "AVX512_CORE_VNNI", dnnl_cpu_isa_avx512_core_vnni},
    {"avx512_core_bf16", "AVX512_CORE_BF16", dnnl_cpu_isa_avx512_core_bf16},
    {"amx", "AVX512_CORE_AMX", dnnl_cpu_isa_avx512_core_amx},
}};

// Idle OpenMP threads sleep, as there may be more of them than cores. The primitive cache is kept
// to fewer calls than a finding can save, so that a failure which needs a stale entry replays.
constexpr const char* environment =
    "OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive OMP_DYNAMIC=false "
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY=64 "
    "ONEDNN_DEFAULT_FPMATH_MODE=STRICT ONEDNN_MAX_CPU_ISA=";

// oneDNN leaves NaN inputs outside its contract. So are infinities where it multiplies them by the
// zeros that pad an image or a block.
constexpr const char* all_options = "* -nan -infinity ";

// The manual promises no accuracy. These are the errors of the polynomials in oneDNN's eltwise
// injector, measured and rounded up; all are inside the limits of its own tests. exp is 0 from
// about 2^-125.5 down, and without FMA its range reduction loses bits as the argument grows.
// The kernels without FMA are among the implementations of every tier.
constexpr const char* accuracy =
    "exp:72:1.7e-38 logistic:72:1.7e-38 swish:72:1e-34 log:128 gelu_erf:12";

struct Row {
  const char* name;
  const char* op;
  void (*run)(const Call&);
  const char* types;
  const char* options;  // Changes to `all_options`.
  const char* layouts;
  const char* limits = "";
};

// Only the ops with weights may pick the layout of src.
constexpr const char* fixed_src = "* src=permuted|strided|blocked post*=*";

// oneDNN's reference initializes a maximum to the lowest finite value of dst's type, and applies
// post-ops to that.
constexpr const char* pooling_limits =
    "not(algorithm==max,infinity) "
    "not(algorithm==max,types==s8u8|f32u8,post_ops.rank>=1,src.any<=-1e-45) "
    "not(algorithm==max,types==f32s8,post_ops.rank>=1,src.any<=-128.00001)";

// oneDNN's reference adds the two directions as u8 values, with saturation: a u8 dst gets
// data_shift twice, and an f32 dst is exact only if each direction is at most 127. A state is at
// most data_shift + data_scale, or in a GRU the maximum of src_state.
constexpr const char* rnn_limits =
    "not(direction==sum,types==u8s8u8,data_shift!=0) "
    "not(direction==sum,types==u8s8f32,data_shift>=64.001) "
    "not(direction==sum,types==u8s8f32,data_scale>=63.001) "
    "not(direction==sum,types==u8s8f32,cell!=lstm,src_state.any>=128)";

// The primitives and the int8 GEMMs, reference included, return at once if k == 0. How the int8
// GEMM rounds a fractional alpha or beta is not documented. The reference reorder has one zero
// point for dst.
const std::array rows{
    Row{"matmul", "gemm", run_matmul, "f32* bf16* f16* u8* s8*", "-alpha -beta",
        "permuted strided any weights=* post*=* bias=permuted",
        "k>=1 src_zero_points.varies==none"},
    Row{"inner_product", "gemm", run_inner_product, "f32 bf16* f16* u8s8* s8*",
        "-alpha -beta -batch -*_zero_points", "* post*=*",
        "k>=1 bias.varies==b src_scales.varies==none dst_scales.varies==none"},
    Row{"sgemm", "gemm", run_sgemm, "f32", "-batch -bias -post_ops -implementations",
        "permuted padded dst=padded"},
    Row{"int8_gemm", "gemm", run_int8_gemm, "u8s8s32 s8s8s32",
        "-batch -*_scales -dst_zero_points -post_ops -implementations",
        "permuted padded dst=padded",
        "k>=1 alpha==1|2|-1|0 beta==0|1|-1 bias.type==s32 bias.varies==a|b "
        "src_zero_points.varies==none weights_zero_points.varies==none "
        "dst>=-536870912 dst<=536870912"},
    Row{"convolution", "conv", run_convolution, "*", "", "* post*=*"},
    Row{"softmax", "softmax", run_softmax, "*", "infinity -post_ops.sum", fixed_src},
    Row{"eltwise", "eltwise", run_eltwise, "*", "infinity -post_ops.sum -post_ops.eltwise",
        fixed_src},
    Row{"reorder", "reorder", run_reorder, "*",
        "infinity -post_ops.eltwise -post_ops.binary -implementations", "permuted strided blocked",
        "types!=bf16f16|f16bf16|s32bf16|s32f16|bf16s32|f16s32 "
        "dst_zero_points.varies==none not(empty,dst_zero_points)"},
    Row{"pooling", "pool", run_pooling, "*", "infinity -post_ops.sum", fixed_src, pooling_limits},
    Row{"layer_normalization", "layernorm", run_layer_normalization, "*", "-post_ops.sum",
        fixed_src, "dims.rank>=2 dims.rank<=5"},
    Row{"rnn", "rnn", run_rnn, "*", "",
        "any strided src=abc|bac|strided|any dst=abc|bac|strided|any", rnn_limits},
};

std::vector<plugin::Kernel> kernels() {
  std::vector<plugin::Kernel> kernels;
  for (const Tier& tier : tiers) {
    for (const Row& row : rows) {
      kernels.push_back({.name = row.name,
                         .op = row.op,
                         .tier = tier.name,
                         .environment = std::string(environment) + tier.cap,
                         .contract = {.types = row.types,
                                      .options = std::string(all_options) + row.options,
                                      .layouts = row.layouts,
                                      .limits = row.limits,
                                      .accuracy = accuracy},
                         .run = [&row](const Call& call) {
                           set_thread_count(call->threads);
                           row.run(call);
                         }});
    }
  }
  return kernels;
}

std::string start(const std::string& where, const std::string& tier_name, const std::string&) {
  std::string name = load_library(where);
  const auto* tier =
      std::ranges::find_if(tiers, [&](const Tier& t) { return t.name == tier_name; });
  // The variable is a cap: on a lesser CPU, oneDNN would run another tier without a word.
  const dnnl_cpu_isa_t effective = DNNL(get_effective_cpu_isa)();
  if (tier == tiers.end() || effective != tier->isa) {
    throw Unsupported(name + " runs " + DNNL(cpu_isa2str)(effective) + " here, not " + tier_name);
  }
  // Read once here, rather than after every crash.
  format_tags();
  return name;
}

}  // namespace
}  // namespace isadiff::onednn

const isadiff_plugin* isadiff_plugin_entry() {
  static const isadiff::plugin::Plugin plugin(isadiff::onednn::kernels(), isadiff::onednn::start);
  return plugin.get();
}
