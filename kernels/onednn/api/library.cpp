#include "library.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

namespace isadiff::onednn {
namespace {

struct Library {
  void* handle = nullptr;
  dnnl_engine_t engine = nullptr;
  dnnl_stream_t stream = nullptr;
} library;

std::string file_of(const std::string& where) {
  for (const char* folder : {"/lib/", "/lib64/", "/"}) {
    for (const char* name : {"libdnnl.so.3", "libdnnl.so"}) {
      std::string file = where;
      if (access(file.append(folder).append(name).c_str(), F_OK) == 0) return file;
    }
  }
  return where;
}

std::string default_file() {
  if (const char* prefix = std::getenv("ISADIFF_ONEDNN_PREFIX"); prefix && *prefix)
    return file_of(prefix);
  Dl_info self{};
  const std::string plugin = dladdr(&library, &self) != 0 ? self.dli_fname : "";
  const std::string linked = plugin.substr(0, plugin.rfind('/')) + "/onednn/libdnnl.so.3";
  return access(linked.c_str(), F_OK) == 0 ? linked : "libdnnl.so.3";
}

}  // namespace

std::string load_library(const std::string& where) {
  const std::string file = where.empty() ? default_file() : file_of(where);
  library.handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library.handle) {
    const char* hint = where.empty() ? "; use onednn:LIB, or set ISADIFF_ONEDNN_PREFIX" : "";
    throw std::runtime_error(std::string("cannot load oneDNN: ") + dlerror() + hint);
  }
  if (!dlsym(library.handle, "dnnl_version")) throw std::runtime_error(file + " is not oneDNN");
  const dnnl_version_t& version = *DNNL(version)();
  std::string name = "oneDNN " + std::to_string(version.major) + "." +
                     std::to_string(version.minor) + "." + std::to_string(version.patch);
  if (version.major != 3) {
    throw std::runtime_error(file + " is " + name + ", which has another API; isadiff needs 3.x");
  }
  check(DNNL(engine_create)(&library.engine, dnnl_cpu, 0), "creating the CPU engine");
  check(DNNL(stream_create)(&library.stream, library.engine, dnnl_stream_default_flags),
        "creating a stream");
  return name;
}

void* symbol_of(const char* name) {
  void* symbol = dlsym(library.handle, name);
  if (!symbol) throw Unsupported(std::string("this release has no ") + name);
  return symbol;
}

dnnl_engine_t engine() { return library.engine; }
dnnl_stream_t stream() { return library.stream; }

void set_thread_count(int threads) {
  static const auto set =
      reinterpret_cast<void (*)(int)>(dlsym(library.handle, "omp_set_num_threads"));
  if (set) return set(threads);
  if (threads > 1) throw Unsupported("only an OpenMP build takes a thread count");
}

void check_accepted(dnnl_status_t status, const char* subject) {
  if (status == dnnl_unimplemented) throw Unsupported(std::string("unimplemented ") + subject);
  if (status == dnnl_invalid_arguments) throw Unsupported(std::string("rejected ") + subject);
  if (status != dnnl_success) check(status, (std::string("creating the ") + subject).c_str());
}

void check(dnnl_status_t status, const char* step) {
  if (status == dnnl_success) return;
  throw std::runtime_error(std::string(step) + " failed with dnnl_" + DNNL(status2str)(status));
}

void Destroy::operator()(dnnl_memory_desc_t desc) const { DNNL(memory_desc_destroy)(desc); }
void Destroy::operator()(dnnl_memory_t memory) const { DNNL(memory_destroy)(memory); }
void Destroy::operator()(dnnl_post_ops_t post_ops) const { DNNL(post_ops_destroy)(post_ops); }
void Destroy::operator()(dnnl_primitive_attr_t attr) const { DNNL(primitive_attr_destroy)(attr); }
void Destroy::operator()(dnnl_primitive_desc_t desc) const { DNNL(primitive_desc_destroy)(desc); }
void Destroy::operator()(dnnl_primitive_t primitive) const { DNNL(primitive_destroy)(primitive); }

}  // namespace isadiff::onednn
