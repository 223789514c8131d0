#pragma once

#include <filesystem>

#include "cases/result.hpp"

namespace isadiff {

// Writes report.json and the other views into `folder`, each atomically.
void write_reports(const Result& result, const std::filesystem::path& folder);

void remove_reports(const std::filesystem::path& folder);

}  // namespace isadiff
