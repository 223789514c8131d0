#pragma once

#include "cases/import/batch_files.hpp"
#include "cases/import/collection.hpp"

namespace isadiff {

// Reads a benchdnn batch file, or any text with verbose lines and benchdnn commands in it.
// `op` is one of ours or a driver, for shapes whose driver the text does not name, or "".
// False if it is neither.
bool import_problems(const BatchFile& source, const std::string& op, BatchFiles& files,
                     Collection& collection);

}  // namespace isadiff
