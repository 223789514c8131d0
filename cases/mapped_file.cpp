#include "cases/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cases/input_error.hpp"

namespace isadiff {

namespace fs = std::filesystem;

MappedFile::MappedFile(const fs::path& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) {
    refuse("{}: cannot read: {}", path.string(), error ? error.message() : "not a regular file");
  }
  const size_t size = fs::file_size(path);
  if (size == 0) return;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* start = file < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  const int cause = errno;
  if (file >= 0) close(file);
  if (start == MAP_FAILED) refuse("{}: cannot read: {}", path.string(), std::strerror(cause));
  content_ = {static_cast<const char*>(start), size};
}

MappedFile::~MappedFile() {
  if (!content_.empty()) munmap(const_cast<char*>(content_.data()), content_.size());
}

void MappedFile::release_pages() const {
  madvise(const_cast<char*>(content_.data()), content_.size(), MADV_DONTNEED);
}

fs::path file_inside(const fs::path& folder, std::string_view name) {
  const fs::path root = folder.empty() ? "." : folder;
  const auto leaves = [](const fs::path& relative) {
    return relative.empty() || relative.is_absolute() || *relative.begin() == "..";
  };
  std::error_code error;
  if (name.contains('\0') || leaves(fs::path(name).lexically_normal()) ||
      leaves(fs::relative(root / name, root, error))) {
    refuse("'{:.100}' is not a file inside the folder {}", name, root.string());
  }
  return folder / name;
}

}  // namespace isadiff
