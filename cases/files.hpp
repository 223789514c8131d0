// Reading and writing whole files. Failures are InputErrors that name the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace isadiff {

std::string read_file(const std::filesystem::path& path, uint64_t max_bytes);

// Readers see the old content or the new, never a part. Makes missing folders.
void replace_file(const std::filesystem::path& path, std::string_view content);

// As replace_file, but never overwrites: other content at `path` moves us on to NAME-2.EXT and so
// on. Returns the path that holds `content`.
std::filesystem::path create_file(const std::filesystem::path& path, std::string_view content);

}  // namespace isadiff
