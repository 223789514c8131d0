#include "loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <span>

#include "wire.hpp"

namespace isadiff::worker {

const isadiff_plugin& load_plugin(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  const auto entry =
      reinterpret_cast<decltype(&isadiff_plugin_entry)>(dlsym(library, "isadiff_plugin_entry"));
  if (entry == nullptr) {
    throw std::runtime_error("this library is no plugin: it does not export isadiff_plugin_entry");
  }
  const isadiff_plugin* plugin = entry();
  if (plugin == nullptr) throw std::runtime_error("isadiff_plugin_entry returned null");
  if (plugin->version != ISADIFF_PLUGIN_VERSION) {
    throw std::runtime_error("the plugin is of version " + std::to_string(plugin->version) +
                             ", and this isadiff takes version " +
                             std::to_string(ISADIFF_PLUGIN_VERSION) + "; rebuild it");
  }
  if (plugin->kernels == nullptr || plugin->kernel_count == 0) {
    throw std::runtime_error("the plugin has no kernels");
  }
  return *plugin;
}

std::string list_kernels(const isadiff_plugin& plugin) {
  wire::Writer list;
  for (const isadiff_kernel& kernel : std::span(plugin.kernels, plugin.kernel_count)) {
    const isadiff_contract& contract = kernel.contract;
    for (const char* text :
         {kernel.name, kernel.op, kernel.tier, kernel.family, kernel.environment, contract.types,
          contract.options, contract.layouts, contract.limits, contract.accuracy}) {
      list.put_text(text == nullptr ? "" : text);
    }
    list.put(contract.alignment);
    list.put(contract.overread);
    list.put<uint8_t>(kernel.run != nullptr);
  }
  return list.bytes;
}

std::string start_library(const isadiff_plugin& plugin, const std::string& argument,
                          const std::string& tier, const std::string& family) {
  if (plugin.start == nullptr) return "";
  const char* text = nullptr;
  const isadiff_status status =
      plugin.start(&plugin, argument.c_str(), tier.c_str(), family.c_str(), &text);
  if (status == ISADIFF_OK) return text == nullptr ? "" : text;
  if (text == nullptr) text = "the plugin does not start, and gives no reason";
  if (status == ISADIFF_UNSUPPORTED) throw TierLacking(text);
  throw std::runtime_error(text);
}

std::string list_loaded_files() {
  wire::Writer ready;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* writer) {
        // The program itself and the vDSO have no path.
        if (std::strchr(object->dlpi_name, '/') != nullptr) {
          static_cast<wire::Writer*>(writer)->put_text(object->dlpi_name);
        }
        return 0;
      },
      &ready);
  return ready.bytes;
}

}  // namespace isadiff::worker
