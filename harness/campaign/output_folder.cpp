#include "harness/campaign/output_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "cases/input_error.hpp"
#include "reports/report_files.hpp"

namespace isadiff {

std::filesystem::path claim_folder(const std::filesystem::path& wanted) {
  std::filesystem::path folder = wanted;
  for (int run = 2;; folder = wanted / fmt::format("run-{}", run++)) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    const int handle = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (handle < 0 || access(folder.c_str(), W_OK) != 0) {
      refuse("{}: cannot write there: {}", folder.string(),
             error ? error.message() : std::strerror(errno));
    }
    if (flock(handle, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
    close(handle);
  }
  if (folder != wanted)
    fmt::print(stderr, "isadiff: {} is in use; writing to {}\n", wanted.string(), folder.string());
  // to-accept.json stays: it claims no pass, and may be this run's --known.
  remove_reports(folder);
  return folder;
}

}  // namespace isadiff
