// Loads a plugin and starts its library. Failures are exceptions that say why.
#pragma once

#include <stdexcept>
#include <string>

#include "isadiff/plugin.h"

namespace isadiff::worker {

// The library or the CPU lacks the tier, which is no failure.
struct TierLacking : std::runtime_error {
  using std::runtime_error::runtime_error;
};

const isadiff_plugin& load_plugin(const std::string& path);

// These return the payload of wire::Kind::ready.
std::string list_kernels(const isadiff_plugin& plugin);
std::string start_library(const isadiff_plugin& plugin, const std::string& argument,
                          const std::string& tier, const std::string& family);
std::string list_loaded_files();

}  // namespace isadiff::worker
