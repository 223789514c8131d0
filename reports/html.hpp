#pragma once

#include <filesystem>
#include <string>

#include "cases/result.hpp"

namespace isadiff {

// One page that needs no script, network or other file. It quotes the findings' small case files,
// which it reads from `folder`.
std::string report_html(const Result& result, const std::filesystem::path& folder);

}  // namespace isadiff
