#pragma once

#include <filesystem>

#include "cases/import/collection.hpp"

namespace isadiff {

// Gives an input the data in a file. A .npy file has the tensor's logical dims, as the source of
// the case names them. A raw file is a dump of its buffer: in its layout, or row-major for `any`.
void attach_data(ImportedCase& imported, std::string_view name, const std::filesystem::path& path);

}  // namespace isadiff
