// The one build of oneDNN that this process has loaded, and its C API.
#pragma once

#include <oneapi/dnnl/dnnl.h>
#include <oneapi/dnnl/dnnl_debug.h>

#include <isadiff/plugin.hpp>
#include <memory>
#include <string>

// The function dnnl_<name> of the loaded build, looked up on first use.
#define DNNL(name)                                                                             \
  ([] {                                                                                        \
    static auto* const function =                                                              \
        reinterpret_cast<decltype(&dnnl_##name)>(::isadiff::onednn::symbol_of("dnnl_" #name)); \
    return function;                                                                           \
  }())

namespace isadiff::onednn {

using plugin::Call;
using plugin::Unsupported;

// `where` is a library file or the prefix that it is installed under. For "" it is the first of
// $ISADIFF_ONEDNN_PREFIX, the link `onednn` beside the plugin, and the system's. Starts no thread,
// and returns the name and version.
std::string load_library(const std::string& where);

// Throws Unsupported if the loaded release is too old to have it.
void* symbol_of(const char* name);

dnnl_engine_t engine();
dnnl_stream_t stream();
void set_thread_count(int threads);

// For steps that may turn a problem down: that is Unsupported, and any other failure an error.
void check_accepted(dnnl_status_t status, const char* subject);
// For steps that must work once the problem has been accepted.
void check(dnnl_status_t status, const char* step);

struct Destroy {
  void operator()(dnnl_memory_desc_t desc) const;
  void operator()(dnnl_memory_t memory) const;
  void operator()(dnnl_post_ops_t post_ops) const;
  void operator()(dnnl_primitive_attr_t attr) const;
  void operator()(dnnl_primitive_desc_t desc) const;
  void operator()(dnnl_primitive_t primitive) const;
};

template <class Object>
using Owned = std::unique_ptr<Object, Destroy>;

// Calls a function that makes an object and returns it through its first parameter.
template <class Object, class... Params, class... Args>
Owned<Object> make(const char* subject, dnnl_status_t (*create)(Object**, Params...),
                   Args... args) {
  Object* object = nullptr;
  check_accepted(create(&object, args...), subject);
  return Owned<Object>(object);
}

}  // namespace isadiff::onednn
