// A target is a plugin, as the user named it, and the kernels that it declares.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cases/contract.hpp"
#include "cases/tier.hpp"

namespace isadiff {

struct Kernel {
  std::string name;
  std::string op;
  Tier tier = Tier::scalar;
  std::string family;
  std::string environment;
  ContractText contract;
  uint32_t alignment = 0;
  uint32_t overread = 0;
  size_t row = 0;  // In the table of the plugin, as built for the tier's architecture.
};

struct Target {
  std::string name;                  // "onednn:/path/libdnnl.so"
  std::filesystem::path plugin;      // Built for this host; empty if there is only the next.
  std::filesystem::path arm_plugin;  // Built for AArch64, on an x86 host; often empty.
  std::string argument;
  std::vector<Kernel> kernels;  // Of every tier and architecture, whether or not they can run here.
};

// The plugins that came with the program, without the planted faults.
std::vector<std::string> installed_targets();

// Asks a worker for the plugin's kernels. Refuses an unknown name, offering the nearest, and a
// library that is no plugin.
Target load_target(const std::string& name);

}  // namespace isadiff
