// The target `fault_pairs`: each kernel of `planted` and `planted_ops`, with a second fault in the
// tail of dst. PAIR_FAULTS selects "planted", "tail" or "planted tail", and PAIR_SYMPTOM the
// symptom of the tail fault.
#include <dlfcn.h>

#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <isadiff/plugin.hpp>
#include <thread>

namespace {

using isadiff::plugin::Call;

std::string_view get_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// The last dim of a window op follows from several parameters, so its tail is along the batch.
bool has_tail(const Call& call) {
  const isadiff_tensor& dst = call.tensor("dst");
  const bool has_window =
      call->op == std::string_view("conv") || call->op == std::string_view("pool");
  return dst.bytes > 0 && dst.dims[has_window ? 0 : dst.rank - 1] % 8 == 3;
}

#ifdef __x86_64__
[[gnu::naked]] void clobber_r12() { asm("xor %r12d, %r12d; ret"); }
[[gnu::naked]] void clobber_rbx_and_rbp() { asm("xor %ebx, %ebx; xor %ebp, %ebp; ret"); }
[[gnu::naked]] void pop_arguments() { asm("ret $16"); }
[[gnu::naked]] void set_flush_to_zero() {
  asm("stmxcsr -4(%rsp); orl $0x8000, -4(%rsp); ldmxcsr -4(%rsp); ret");
}
#endif

void corrupt_first_output(const isadiff_tensor& dst) {
  if (dst.dtype != ISADIFF_F32) return void(*static_cast<uint8_t*>(dst.data) ^= 0x55);
  float& value = *static_cast<float*>(dst.data);
  value = value == 12345 ? 0 : 12345;
}

// `symptom` is "read past src", "write to input src" or the like.
void access_out_of_bounds(const Call& call, std::string_view symptom) {
  const std::string name(symptom.substr(symptom.rfind(' ') + 1));
  const isadiff_tensor* tensor = call.find(name);
  if (name == "panel")
    return void(static_cast<volatile char*>(call.allocate<char>("panel", 1))[1] = 0);
  if (!tensor || tensor->bytes == 0) return;
  auto* bytes = static_cast<volatile char*>(tensor->data);
  if (symptom.contains("gap")) {
    const int64_t element_size = sizeof(float);
    const int last = tensor->rank - 1;
    if (tensor->strides[last] > 1 && tensor->dims[last - 1] == 1 && tensor->rank == 2)
      bytes[element_size] = 0;
    return;
  }
  volatile char& byte =
      bytes[symptom.contains("past") ? std::ptrdiff_t(tensor->bytes) : -symptom.contains("before")];
  const char value = byte;
  if (symptom.starts_with("write")) byte = static_cast<char>(~value);
}

isadiff_status inject_symptom(isadiff_call& raw_call, std::string_view symptom) {
  const Call call(raw_call);
  if (symptom.starts_with("read ") || symptom.starts_with("write ")) {
    access_out_of_bounds(call, symptom);
  } else if (symptom == "wrong values") {
    corrupt_first_output(call.tensor("dst"));
  } else if (symptom.starts_with("SIG")) {
    std::raise(symptom == "SIGSEGV" ? SIGSEGV : SIGABRT);
  } else if (symptom == "exit") {
    std::exit(0);
  } else if (symptom == "timeout") {
    std::this_thread::sleep_for(std::chrono::minutes(1));
#ifdef __x86_64__
  } else if (symptom.starts_with("r12")) {
    call.checked(clobber_r12);
  } else if (symptom.starts_with("rbx")) {
    call.checked(clobber_rbx_and_rbp);
  } else if (symptom.starts_with("stack")) {
    call.checked(pop_arguments);
  } else if (symptom == "MXCSR not preserved") {
    call.checked(set_flush_to_zero);
#endif
  } else if (symptom.ends_with("not preserved")) {
    std::fesetround(FE_TOWARDZERO);
  } else {
    raw_call.set_message(&raw_call, std::string(symptom).c_str());
    return ISADIFF_ERROR;
  }
  return ISADIFF_OK;
}

isadiff_status run_pair(const isadiff_kernel* kernel, isadiff_call* call) {
  const auto* planted = static_cast<const isadiff_kernel*>(kernel->user);
  const std::string_view faults = get_variable("PAIR_FAULTS");
  if (!faults.contains("planted")) call->implementation = "correct";
  const isadiff_status status = planted->run(planted, call);
  if (status != ISADIFF_OK || !faults.contains("tail") || !has_tail(Call(*call))) return status;
  return inject_symptom(*call, get_variable("PAIR_SYMPTOM"));
}

std::vector<isadiff_kernel> load_planted_kernels() {
  std::vector<isadiff_kernel> kernels;
  for (const char* path : {PLANTED_PLUGIN, PLANTED_OPS_PLUGIN}) {
    void* entry = dlsym(dlopen(path, RTLD_NOW), "isadiff_plugin_entry");
    const isadiff_plugin* plugin = reinterpret_cast<decltype(&isadiff_plugin_entry)>(entry)();
    for (const isadiff_kernel& planted : std::span(plugin->kernels, plugin->kernel_count)) {
      isadiff_kernel& kernel = kernels.emplace_back(planted);
      kernel.run = run_pair;
      kernel.user = &planted;
    }
  }
  return kernels;
}

}  // namespace

const isadiff_plugin* isadiff_plugin_entry() {
  static const std::vector<isadiff_kernel> kernels = load_planted_kernels();
  static const isadiff_plugin plugin{ISADIFF_PLUGIN_VERSION, kernels.data(), kernels.size(),
                                     nullptr, nullptr};
  return &plugin;
}
