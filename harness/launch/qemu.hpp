// qemu's user mode, with a CPU model that has a tier and nothing above it.
#pragma once

#include <string>
#include <vector>

#include "cases/tier.hpp"

namespace isadiff {

bool qemu_emulates(Tier tier);
std::string qemu_program(Tier tier);

// The words that start a worker under qemu.
std::vector<std::string> qemu_command(Tier tier);

}  // namespace isadiff
