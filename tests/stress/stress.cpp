#include "stress.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "cases/text.hpp"

namespace isadiff::test {

namespace fs = std::filesystem;

Background::Background(const std::string& script)
    // NOLINTNEXTLINE(bugprone-command-processor): tests give commands as users type them.
    : pipe_(popen(("echo $$; " + script + " 2>&1").c_str(), "re")), id_(std::stoi(next_line())) {}

Background::~Background() {
  if (pipe_ != nullptr) stop(SIGKILL);
}

std::string Background::next_line() {
  std::array<char, 4096> line{};
  return std::fgets(line.data(), line.size(), pipe_) == nullptr ? "" : line.data();
}

Finished Background::finish() {
  std::string output;
  while (!std::feof(pipe_)) output += next_line();
  const int status = pclose(std::exchange(pipe_, nullptr));
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

Finished Background::stop(int signal) {
  kill(id_, signal);
  return finish();
}

bool eventually(const std::function<bool()>& holds) {
  for (int attempt = 0; attempt < 12'000; ++attempt, usleep(5000)) {
    if (holds()) return true;
  }
  return false;
}

void Stress::SetUp() { fs::copy_file(UNRULY_PLUGIN, folder / "unruly.so"); }

void Stress::TearDown() {
  EXPECT_TRUE(eventually([&] { return processes().empty(); })) << "a process is left behind";
}

Background Stress::start(const std::string& command) const {
  return Background(preamble() + " && exec env " + command);
}

bool Stress::kernel_waits() const {
  return eventually([&] { return has_file("waiting"); });
}

std::vector<pid_t> Stress::processes() const {
  std::vector<pid_t> ids;
  for (const fs::path& entry : fs::directory_iterator("/proc")) {
    const std::optional<double> id = parse_number(entry.filename().string());
    std::error_code gone;
    if (id && fs::equivalent(entry / "cwd", folder, gone)) ids.push_back(*id);
  }
  return ids;
}

std::vector<std::string> Stress::verdicts_found(const std::string& out) const {
  std::vector<std::string> verdicts;
  for (const JsonField& finding : report(out).at("findings").items())
    verdicts.push_back(finding.at("verdict").text());
  return verdicts;
}

}  // namespace isadiff::test
