#include "harness/process/process.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>

#include "cases/text.hpp"
#include "harness/process/printed.hpp"
#include "harness/worker/wire.hpp"

namespace isadiff {
namespace {

namespace fs = std::filesystem;

// It cannot grow, so a process that prints without end fills no memory and is never blocked.
posix::Descriptor make_log() {
  posix::Descriptor log = posix::memory_file("isadiff-log");
  posix::check(ftruncate(log.get(), 1 << 20), "cannot make a log");
  posix::check(fcntl(log.get(), F_ADD_SEALS, F_SEAL_GROW), "cannot make a log");
  return log;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Leaves it unreaped, and gives up after about two seconds.
void await_exit(pid_t id) {
  siginfo_t ending{};
  for (int milliseconds = 0; milliseconds < 2000; ++milliseconds) {
    if (waitid(P_PID, id, &ending, WEXITED | WNOWAIT | WNOHANG) != 0 || ending.si_pid != 0) return;
    usleep(1000);
  }
}

void kill_session(pid_t session) {
  std::error_code no_proc;
  for (const fs::path& entry : fs::directory_iterator("/proc", no_proc)) {
    const auto id = static_cast<pid_t>(parse_number(entry.filename().string()).value_or(0));
    if (id > 0 && getsid(id) == session) kill(id, SIGKILL);
  }
}

}  // namespace

std::vector<std::string> with_own_environment(const std::vector<std::string>& assignments) {
  std::vector<std::string> all = assignments;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view own = *entry;
    const std::string_view name = own.substr(0, own.find('=') + 1);
    const auto replaces = [&](const std::string& other) { return other.starts_with(name); };
    if (std::ranges::none_of(assignments, replaces)) all.emplace_back(own);
  }
  return all;
}

fs::path find_program(const std::string& name) {
  const char* search = std::getenv("PATH");
  for (const std::string& folder : split(search == nullptr ? "" : search, ":")) {
    fs::path path = fs::path(folder) / name;
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

std::string path_of(int file) { return fmt::format("/proc/{}/fd/{}", getpid(), file); }

Process::Process(const Command& command) : log_(make_log()) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (command.input < 0) {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  } else {
    posix_spawn_file_actions_adddup2(&files, command.input, STDIN_FILENO);
  }
  posix_spawn_file_actions_adddup2(&files, command.output < 0 ? log_.get() : command.output,
                                   STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, log_.get(), STDERR_FILENO);
  if (command.exchange >= 0) {
    posix_spawn_file_actions_adddup2(&files, command.exchange, wire::exchange_descriptor);
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const std::vector<std::string> environment = with_own_environment(command.environment);
  const int error =
      posix_spawnp(&id_, command.words[0].c_str(), &files, &attributes,
                   pointers_to(command.words).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + command.words[0]);
  }
}

int Process::wait() {
  while (id_ != 0 && waitpid(id_, &status_, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  return status_;
}

int Process::end() {
  if (id_ == 0) return status_;
  kill(-id_, SIGKILL);
  // Unreaped, it keeps its id from naming another session.
  siginfo_t ending{};
  waitid(P_PID, id_, &ending, WEXITED | WNOWAIT);
  // A worker that was killed could not end its other process groups.
  if (ending.si_code != CLD_EXITED || ending.si_status != 0) kill_session(id_);
  return wait();
}

std::string Process::last_words() const {
  std::string log(std::max<off_t>(lseek(log_.get(), 0, SEEK_CUR), 0), '\0');
  log.resize(std::max<ssize_t>(pread(log_.get(), log.data(), log.size(), 0), 0));
  return printable_end(log);
}

std::string Process::epitaph() {
  // A process may close its streams before it exits. Killing it then would hide how it ended.
  if (id_ != 0) await_exit(id_);
  const int status = end();
  const std::string printed = last_words();
  return (WIFEXITED(status) ? fmt::format("exited with status {}", WEXITSTATUS(status))
                            : "was ended by " + signal_name(WTERMSIG(status))) +
         (printed.empty() ? "" : ": ") + printed;
}

}  // namespace isadiff
