// The target `onednn_with_fault`: oneDNN, plus the fault that ADDED_FAULT names. Each fault lies
// near the trigger of an entry in known/, and has that entry's symptom.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <isadiff/plugin.hpp>
#include <map>

namespace {

using isadiff::plugin::Call;

int count_varying_dims(const isadiff_tensor* tensor) {
  if (!tensor) return 0;
  return static_cast<int>(std::ranges::count_if(std::span(tensor->dims, tensor->rank),
                                                [](int64_t size) { return size > 1; }));
}

bool has_binary_post_op(const Call& call) {
  return std::ranges::contains(call.post_ops(), ISADIFF_POST_BINARY, &isadiff_post_op::kind);
}

bool has_innermost_dim(const isadiff_tensor& tensor, int dim) {
  return tensor.block_count == 0 && tensor.strides[dim] == 1 && tensor.strides[tensor.rank - 1] > 1;
}

const std::map<std::string_view, bool (*)(const Call&)> fault_conditions{
    {"per_channel_reorder",
     [](const Call& call) {
       return call.tensor("dst").rank >= 3 && (count_varying_dims(call.find("src_scales")) == 1 ||
                                               count_varying_dims(call.find("dst_scales")) == 1);
     }},
    {"transposed_matmul",
     [](const Call& call) {
       const isadiff_tensor& weights = call.tensor("weights");
       return weights.rank == 4 && has_innermost_dim(weights, 2) && has_binary_post_op(call);
     }},
    {"channels_last_softmax",
     [](const Call& call) {
       const isadiff_tensor& dst = call.tensor("dst");
       return dst.rank >= 3 && has_innermost_dim(dst, 1) && has_binary_post_op(call);
     }},
    {"per_tensor_zero_point",
     [](const Call& call) {
       return call.find("src_zero_points") && call.tensor("dst").dims[0] % 4 == 3;
     }},
    {"layernorm_tail",
     [](const Call& call) {
       const isadiff_tensor& dst = call.tensor("dst");
       return call.find("scale") && dst.dims[dst.rank - 1] % 8 == 5;
     }},
};

const isadiff_plugin& load_onednn_plugin() {
  static void* const entry = dlsym(dlopen(ONEDNN_PLUGIN, RTLD_NOW), "isadiff_plugin_entry");
  return *reinterpret_cast<decltype(&isadiff_plugin_entry)>(entry)();
}

isadiff_status run_with_fault(const isadiff_kernel* kernel, isadiff_call* call) {
  const auto* original = static_cast<const isadiff_kernel*>(kernel->user);
  const isadiff_status status = original->run(original, call);
  const Call wrapped(*call);
  const isadiff_tensor& dst = wrapped.tensor("dst");
  const char* fault = std::getenv("ADDED_FAULT");
  if (status == ISADIFF_OK && fault && dst.bytes > 0 && fault_conditions.at(fault)(wrapped)) {
    const bool is_one_byte = dst.dtype == ISADIFF_S8 || dst.dtype == ISADIFF_U8;
    const bool is_two_bytes = dst.dtype == ISADIFF_BF16 || dst.dtype == ISADIFF_F16;
    static_cast<uint8_t*>(dst.data)[is_one_byte ? 0 : (is_two_bytes ? 1 : 3)] ^= 0x10;
  }
  return status;
}

isadiff_status start_onednn(const isadiff_plugin* /*plugin*/, const char* argument,
                            const char* tier, const char* family, const char** text) {
  return load_onednn_plugin().start(&load_onednn_plugin(), argument, tier, family, text);
}

std::vector<isadiff_kernel> wrap_kernels() {
  std::vector<isadiff_kernel> kernels;
  for (const isadiff_kernel& original :
       std::span(load_onednn_plugin().kernels, load_onednn_plugin().kernel_count)) {
    isadiff_kernel& kernel = kernels.emplace_back(original);
    kernel.run = run_with_fault;
    kernel.user = &original;
  }
  return kernels;
}

}  // namespace

const isadiff_plugin* isadiff_plugin_entry() {
  static const std::vector<isadiff_kernel> kernels = wrap_kernels();
  static const isadiff_plugin plugin{ISADIFF_PLUGIN_VERSION, kernels.data(), kernels.size(),
                                     start_onednn, nullptr};
  return &plugin;
}
