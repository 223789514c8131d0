#include "harness/launch/target.hpp"

#include <elf.h>

#include <bit>
#include <fstream>

#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "harness/launch/qemu.hpp"
#include "harness/process/connection.hpp"
#include "harness/process/parts.hpp"
#include "harness/worker/cpu.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t max_margin = 1 << 20;  // Of a contract's alignment and overread.

std::vector<std::string> plugin_names() {
  std::vector<std::string> names;
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(parts_folder(), missing)) {
    if (file.extension() == ".so") names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

fs::path installed_plugin(const std::string& name) {
  const std::vector<std::string> installed = plugin_names();
  std::vector<std::string_view> names(installed.begin(), installed.end());
  names.emplace_back("plugin");
  if (lowercase(name) == "onednn" && !std::ranges::contains(installed, "onednn")) {
    refuse("this isadiff was built without oneDNN 3; run scripts/setup and build again");
  }
  return parts_folder() / (std::string(names[index_of_name("target", name, names)]) + ".so");
}

bool is_built_for_arm(const fs::path& library) {
  Elf64_Ehdr header{};
  std::ifstream(library).read(reinterpret_cast<char*>(&header), sizeof header);
  return header.e_machine == EM_AARCH64;
}

Kernel read_kernel(wire::Reader& list, size_t row) {
  Kernel kernel;
  std::string tier;
  ContractText& contract = kernel.contract;
  for (std::string* text :
       {&kernel.name, &kernel.op, &tier, &kernel.family, &kernel.environment, &contract.types,
        &contract.options, &contract.layouts, &contract.limits, &contract.accuracy}) {
    *text = list.get_text();
  }
  kernel.alignment = list.get<uint32_t>();
  kernel.overread = list.get<uint32_t>();
  kernel.row = row;
  const bool runs = list.get<uint8_t>() != 0;
  within(fmt::format("kernel {} \"{}\"", row, kernel.name), [&] {
    kernel.op = find_op(kernel.op).name;
    kernel.tier = static_cast<Tier>(index_of_name("tier", tier, tier_names));
    if (kernel.name.empty()) refuse("it has no name");
    if (!runs) refuse("it has no run function");
    if (std::popcount(kernel.alignment) > 1) refuse("its alignment is not a power of two");
    if (std::max(kernel.alignment, kernel.overread) > max_margin) {
      refuse("its alignment and overread may be {} bytes at most", max_margin);
    }
    const std::vector<std::string> assignments = split(kernel.environment);
    for (const std::string& word : assignments) {
      if (word[0] == '=' || !word.contains('=')) {
        refuse("\"{}\" in its environment is not NAME=value", word);
      }
    }
    kernel.environment = join(assignments, " ");
  });
  return kernel;
}

// Adds the kernels of the architecture that `tier` is of.
void add_kernels(Target& target, const fs::path& plugin, Tier tier) {
  std::string payload;
  try {
    const auto words =
        is_foreign(tier) ? qemu_command(tier) : std::vector{worker_program(tier).string()};
    payload = connect_to({words})->start({plugin});
  } catch (const std::runtime_error& error) {
    refuse("{}", error.what());
  }
  wire::Reader list(payload);
  for (size_t row = 0; !list.empty(); ++row) {
    Kernel kernel = read_kernel(list, row);
    if (is_foreign(kernel.tier) == is_foreign(tier)) target.kernels.push_back(std::move(kernel));
  }
}

// Our own targets have Arm kernels even where they cannot be listed. Copies of the scalar rows
// stand for them, so that those tiers show as not run, and never run.
void add_unreachable_arm_kernels(Target& target) {
  target.arm_plugin.clear();
  const fs::path name = target.plugin.stem();
  if (target.plugin.parent_path() != parts_folder() || (name != "builtin" && name != "classic"))
    return;
  for (Kernel kernel : std::vector(target.kernels)) {
    if (kernel.tier != Tier::scalar) continue;
    for (const Tier tier : {Tier::neon, Tier::neon_dotprod, Tier::neon_i8mm, Tier::sve}) {
      kernel.tier = tier;
      target.kernels.push_back(kernel);
    }
  }
}

void check_environments(const std::vector<Kernel>& kernels) {
  std::map<std::pair<Tier, std::string_view>, const Kernel*> firsts;
  for (const Kernel& kernel : kernels) {
    const Kernel& first = *firsts.try_emplace({kernel.tier, kernel.family}, &kernel).first->second;
    if (first.environment != kernel.environment) {
      refuse("kernels \"{}\" and \"{}\" differ in environment, so they need different families",
             first.name, kernel.name);
    }
  }
}

void find_plugins(Target& target) {
  const size_t colon = target.name.find(':');
  const std::string kind = target.name.substr(0, colon);
  if (colon != std::string::npos) target.argument = target.name.substr(colon + 1);
  if (lowercase(kind) != "plugin") {
    target.plugin = installed_plugin(kind);
    const fs::path arm = parts_folder() / "aarch64" / target.plugin.filename();
    if (!host_is_arm && fs::exists(arm)) target.arm_plugin = arm;
    return;
  }
  if (target.argument.empty()) refuse("name the plugin's file, as in plugin:./my_kernels.so");
  const fs::path library = fs::absolute(std::exchange(target.argument, "")).lexically_normal();
  if (std::error_code error; !fs::is_regular_file(library, error)) refuse("there is no such file");
  (!host_is_arm && is_built_for_arm(library) ? target.arm_plugin : target.plugin) = library;
}

}  // namespace

std::vector<std::string> installed_targets() {
  std::vector<std::string> names = plugin_names();
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with("planted") || name.starts_with("unusual");
  });
  return names;
}

Target load_target(const std::string& name) {
  Target target;
  target.name = name;
  within("target " + name, [&] {
    find_plugins(target);
    const bool runs_arm = !target.arm_plugin.empty() && fs::exists(worker_program(Tier::neon)) &&
                          !find_program(qemu_program(Tier::neon)).empty();
    if (target.plugin.empty() && !runs_arm) {
      refuse("it is built for AArch64; run scripts/setup-emulators and build again");
    }
    if (!target.plugin.empty()) add_kernels(target, target.plugin, Tier::scalar);
    if (runs_arm) add_kernels(target, target.arm_plugin, Tier::neon);
    if (!runs_arm && !host_is_arm) add_unreachable_arm_kernels(target);
    check_environments(target.kernels);
  });
  return target;
}

}  // namespace isadiff
