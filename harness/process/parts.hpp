// Where the programs and plugins that come with isadiff are.
#pragma once

#include <filesystem>

#include "cases/tier.hpp"

namespace isadiff {

// The folder of the worker and the plugins, lib/isadiff beside the program's own folder.
const std::filesystem::path& parts_folder();

// Is the tier of another architecture than the host's?
bool is_foreign(Tier tier);

// The worker that is built for the tier's architecture. It may not exist.
std::filesystem::path worker_program(Tier tier);

}  // namespace isadiff
