// Gives a run a folder that no other run is writing to.
#pragma once

#include <filesystem>

namespace isadiff {

// Holds `wanted` until the program ends, or if another run holds it, a folder inside it. Removes an
// earlier run's reports, so that they cannot be taken for this one's, however early it dies.
std::filesystem::path claim_folder(const std::filesystem::path& wanted);

}  // namespace isadiff
