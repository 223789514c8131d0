#pragma once

#include <filesystem>
#include <string_view>

namespace isadiff {

// A regular file's content, of any size, read as it is touched.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view content() const { return content_; }

  // Gives back the memory of what was touched so far. The content stays readable.
  void release_pages() const;

 private:
  std::string_view content_;
};

// The file `name` that another file refers to. Refuses one outside `folder`, also through a link,
// so that a file from a stranger cannot pull in the user's own.
std::filesystem::path file_inside(const std::filesystem::path& folder, std::string_view name);

}  // namespace isadiff
