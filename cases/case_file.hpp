// The JSON form of a case; docs/formats.md describes it.
#pragma once

#include <filesystem>
#include <string>

#include "cases/case.hpp"

namespace isadiff {

class JsonField;

inline constexpr int case_format = 1;

std::string case_to_json(const Case& c);
// The same on one line, to embed in another file.
std::string format_case_line(const Case& c);

// Returns a valid case, or refuses. Data files are looked for in `folder`.
Case case_from_json(std::string_view text, const std::filesystem::path& folder = {});

Case case_from_json(const JsonField& root, const std::filesystem::path& directory);
Case load_case(const std::filesystem::path& path);

// Writes it into `folder` under a name made from its content, and never over another file.
// Large explicit tensors go into .npy files beside it. `prefix` begins the name.
std::filesystem::path save_case(const Case& c, const std::filesystem::path& folder,
                                std::string_view prefix = "");

}  // namespace isadiff
