#include "cases/import/batch_files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "cases/import/drivers.hpp"

namespace isadiff {

namespace fs = std::filesystem;

BatchFile open_text_file(const fs::path& path) {
  std::error_code ignored;  // Opening the file reports it.
  if (fs::is_directory(path, ignored)) refuse("{}: is a folder, not a file", path.string());
  auto stream = std::make_unique<std::ifstream>(path, std::ios::binary);
  if (!*stream) refuse("{}: cannot read: {}", path.string(), std::strerror(errno));
  return {path.string(), fs::canonical(path, ignored).string(), std::move(stream)};
}

BatchFolders::BatchFolders(const fs::path& first) : folders_{"", first.parent_path()} {
  if (first == "-") return;
  const fs::path folder = fs::absolute(first).lexically_normal().parent_path();
  for (const fs::path& candidate : {folder, folder.parent_path()}) {
    if (!dnnl::is_driver_name(candidate.filename().string())) continue;
    driver_ = candidate.filename();
    folders_.push_back(candidate);
    break;
  }
}

BatchFile BatchFolders::open(const std::string& name, std::string_view driver) {
  constexpr size_t max_folders = 30;
  for (const fs::path& subfolder : {fs::path(), fs::path("inputs") / driver}) {
    for (const fs::path& folder : folders_) {
      const fs::path path = (folder / subfolder / name).lexically_normal();
      if (std::error_code error; !fs::is_regular_file(path, error)) continue;
      if (folders_.size() < max_folders && !std::ranges::contains(folders_, path.parent_path())) {
        folders_.push_back(path.parent_path());
      }
      return open_text_file(path);
    }
  }
  refuse("cannot find the batch file '{:.200}', neither here nor beside the files read so far",
         name);
}

}  // namespace isadiff
