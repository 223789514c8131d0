#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <string>
#include <vector>

namespace isadiff {

struct BatchFile {
  std::string name;
  std::string identity;  // The same for all names of one file.
  std::unique_ptr<std::istream> stream;
};

// Where --batch finds its files.
class BatchFiles {
 public:
  virtual ~BatchFiles() = default;
  virtual BatchFile open(const std::string& name, std::string_view driver) = 0;
};

// Looks as benchdnn does: at the name as given, in the folders of the files named so far, and
// then in inputs/DRIVER, here in any of those folders.
class BatchFolders : public BatchFiles {
 public:
  // `first` is the file being imported.
  explicit BatchFolders(const std::filesystem::path& first);
  BatchFile open(const std::string& name, std::string_view driver) override;

  // The driver whose folder holds the first file, as in benchdnn's own inputs, or "".
  const std::string& driver_by_folder() const { return driver_; }

 private:
  std::vector<std::filesystem::path> folders_;
  std::string driver_;
};

BatchFile open_text_file(const std::filesystem::path& path);

}  // namespace isadiff
