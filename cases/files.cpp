#include "cases/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "cases/input_error.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<FILE, int (*)(FILE*)>;

// A hidden file beside `path` that holds `content`, removed unless it was renamed.
class Draft {
 public:
  Draft(const fs::path& path, std::string_view content)
      : target_(path), path_(path.parent_path() / fmt::format(".isadiff-{}.tmp", gettid())) {
    std::error_code ignored;  // Opening the file reports it.
    fs::create_directories(path.parent_path(), ignored);
    File file(std::fopen(path_.c_str(), "wbe"), std::fclose);
    // A network file system may say that it is full only on closing.
    if (!file || std::fwrite(content.data(), 1, content.size(), file.get()) != content.size() ||
        std::fclose(file.release()) != 0) {
      fail();
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path_.c_str()); }

  void replace(const fs::path& name) const {
    if (std::rename(path_.c_str(), name.c_str()) != 0) fail();
  }

  // False if the name is taken.
  bool create(const fs::path& name) const {
    // Unlike rename, link fails when the name is taken, also on network file systems.
    if (link(path_.c_str(), name.c_str()) == 0) return true;
    // Where there are no hard links, as on FAT and many shares, an empty file claims the name.
    if (errno == EEXIST || !File(std::fopen(name.c_str(), "wxe"), std::fclose)) {
      if (errno != EEXIST) fail();
      return false;
    }
    replace(name);
    return true;
  }

 private:
  [[noreturn]] void fail() const {
    const int cause = errno;
    unlink(path_.c_str());
    refuse("{}: cannot write: {}", target_.string(), std::strerror(cause));
  }

  fs::path target_;
  fs::path path_;
};

bool holds(const fs::path& path, std::string_view content) {
  std::error_code error;
  return fs::file_size(path, error) == content.size() && read_file(path, content.size()) == content;
}

}  // namespace

std::string read_file(const fs::path& path, uint64_t max_bytes) {
  const auto check_size = [&](uint64_t size) {
    if (size > max_bytes) refuse("{}: over the limit of {} MiB", path.string(), max_bytes >> 20);
  };
  std::error_code no_size;  // A pipe has none.
  if (const uint64_t size = fs::file_size(path, no_size); !no_size) check_size(size);

  const File file(std::fopen(path.c_str(), "rbe"), std::fclose);
  std::string content;
  std::array<char, 1 << 16> chunk;
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    content.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    check_size(content.size());
  }
  if (!file || std::ferror(file.get())) {
    refuse("{}: cannot read: {}", path.string(), std::strerror(errno));
  }
  return content;
}

void replace_file(const fs::path& path, std::string_view content) {
  Draft(path, content).replace(path);
}

fs::path create_file(const fs::path& path, std::string_view content) {
  const Draft draft(path, content);
  fs::path name = path;
  for (int copy = 2; !draft.create(name) && !holds(name, content); ++copy) {
    name.replace_filename(
        fmt::format("{}-{}{}", path.stem().string(), copy, path.extension().string()));
  }
  return name;
}

}  // namespace isadiff
