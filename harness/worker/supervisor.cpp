#include "supervisor.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <new>

#include "runner.hpp"
#include "stopwatch.hpp"

namespace isadiff::worker {
namespace {

struct HarnessLeft {};

class Supervisor {
 public:
  Supervisor(const isadiff_plugin& plugin, const std::string& via, Link& link)
      : plugin_(plugin),
        via_(via),
        link_(link),
        exchange_(wire::shares_memory(via) ? posix::Descriptor(wire::exchange_descriptor)
                                           : posix::memory_file("isadiff")),
        progress_(*new (posix::map(sizeof(Progress), PROT_READ | PROT_WRITE,
                                   MAP_SHARED | MAP_ANONYMOUS)) Progress) {}
  ~Supervisor() { end_runner(); }

  void serve_batch() {
    const bool shared = wire::shares_memory(via_);
    struct {
      wire::Frame frame;
      wire::Batch batch;
    } message;
    expect(link_.receive(&message, sizeof message));
    require_intact(message.frame.is_intact() && message.frame.size == sizeof message.batch &&
                   message.frame.matches_payload(&message.batch));
    batch_ = message.batch;
    if (shared) {
      exchange_.view(batch_.size);
    } else {
      exchange_.resize(batch_.size);
      expect(link_.receive(exchange_.data() + batch_.requests, batch_.size - batch_.requests));
    }
    if (wire::is_launcher_command(via_)) {
      require_intact(batch_.checksum == wire::compute_checksum(exchange_.data() + batch_.requests,
                                                               batch_.size - batch_.requests));
      expect(link_.send(wire::Kind::alive));
    }
    printed_.clear();
    progress_.finished = 0;
    while (progress_.finished < batch_.count) advance();
    expect(link_.send(wire::Kind::done,
                      {reinterpret_cast<char*>(exchange_.data()), shared ? 0 : batch_.requests}));
  }

 private:
  enum class Event : uint8_t { answered, died, timed_out };

  static void expect(bool harness_is_there) {
    if (!harness_is_there) throw HarnessLeft();
  }

  void require_intact(bool is_intact) const {
    if (is_intact) return;
    link_.send(wire::Kind::failed);
    throw HarnessLeft();
  }

  // Gets at least one more request finished, or else ends a runner that has been used.
  void advance() {
    const uint64_t first = progress_.finished;
    const bool fresh = runner_ == 0;
    if (fresh) fork_runner();
    progress_.started = first;
    send(socket_.get(), &batch_, sizeof batch_, MSG_NOSIGNAL);
    const Event event = watch();
    if (event == Event::answered && progress_.finished == batch_.count) return;
    const int status = end_runner();
    if (progress_.started == progress_.finished) {
      // It stopped between calls, which is no request's fault.
      if (fresh && progress_.finished == first)
        throw std::runtime_error("no runner starts: " + printed_);
    } else if (event != Event::timed_out || progress_.started == timed_) {
      record_death(outcome_at(exchange_.data(), progress_.finished++), event, status);
    }
    printed_.clear();
  }

  void record_death(wire::Outcome& outcome, Event event, int status) const {
    if (outcome.ending == wire::Ending::pending) {
      outcome.ending = event == Event::timed_out ? wire::Ending::timeout
                       : WIFEXITED(status)       ? wire::Ending::exit
                                                 : wire::Ending::signal;
      outcome.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    }
    if (outcome.ending >= wire::Ending::signal) outcome.message.set(printed_);
  }

  Event watch() {
    std::array<pollfd, 3> files{
        {{link_.input(), POLLIN, 0}, {socket_.get(), POLLIN, 0}, {output_.get(), POLLIN, 0}}};
    auto& [harness, answer, output] = files;
    Stopwatch stopwatch(runner_);
    while (true) {
      // A runner's files close just before it can be waited for.
      poll(files.data(), files.size(), answer.fd < 0 ? 1 : Stopwatch::tick_milliseconds);
      expect(harness.revents == 0);
      if (output.revents != 0 && !read_output()) output.fd = -1;
      if (answer.revents != 0) {
        if (char byte = 0; read(answer.fd, &byte, 1) == 1) return Event::answered;
        answer.fd = -1;
      }
      const uint64_t index = std::min<uint64_t>(progress_.finished, batch_.count - 1);
      const bool doomed = answer.fd < 0 && progress_.started > index &&
                          outcome_at(exchange_.data(), index).ending != wire::Ending::pending;
      if (doomed || runner_has_ended()) return Event::died;
      timed_ = progress_.started;
      if (stopwatch.heartbeat_is_due()) expect(link_.send(wire::Kind::alive));
      if (stopwatch.seconds_on(timed_) > request_at(exchange_.data(), batch_, index).timeout) {
        return Event::timed_out;
      }
    }
  }

  // Keeps the end of what kernels print. False if there was nothing to read.
  bool read_output() {
    constexpr size_t kept = sizeof(wire::Outcome::message) - 1;
    std::array<char, 65536> buffer;
    const ssize_t size = read(output_.get(), buffer.data(), buffer.size());
    if (size <= 0) return false;
    printed_.append(buffer.data(), size);
    if (printed_.size() > kept) printed_.erase(0, printed_.size() - kept);
    return true;
  }

  // Leaves it unreaped, so that its id still names its process group.
  bool runner_has_ended() const {
    siginfo_t info{};
    return waitid(P_PID, runner_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
  }

  void fork_runner() {
    auto [socket, runner_socket] = posix::socket_pair();
    auto [output, runner_output] = posix::make_pipe();
    const pid_t supervisor = getpid();
    runner_ = posix::check(fork(), "cannot fork");
    // In a group of its own, so that whatever it starts can be ended with it.
    setpgid(runner_, runner_);
    if (runner_ != 0) {
      socket_ = std::move(socket);
      output_ = std::move(output);
      fcntl(output_.get(), F_SETFL, O_NONBLOCK);
      return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor) _exit(1);
    socket = {};
    output = {};
    dup2(runner_output.get(), STDOUT_FILENO);
    dup2(runner_output.get(), STDERR_FILENO);
    volunteer_for_oom_killer();
    // An exception that a kernel lets out must end the runner, not unwind the supervisor's frames.
    [&, socket = runner_socket.get()]() noexcept {
      run_batches(plugin_, via_, socket, exchange_, progress_);
    }();
  }

  static void volunteer_for_oom_killer() {
    const int file = open("/proc/self/oom_score_adj", O_WRONLY);
    posix::write_all(file, "1000", 4);
    close(file);
  }

  int end_runner() {
    int status = 0;
    if (runner_ == 0) return status;
    kill(-runner_, SIGKILL);
    kill(runner_, SIGKILL);
    waitpid(std::exchange(runner_, 0), &status, 0);
    while (waitpid(-1, nullptr, WNOHANG) > 0) continue;  // Orphans that we have adopted.
    read_output();
    return status;
  }

  const isadiff_plugin& plugin_;
  const std::string& via_;
  Link& link_;
  posix::SharedMemory exchange_;
  Progress& progress_;
  wire::Batch batch_;
  uint64_t timed_ = 0;  // The request on the stopwatch, which may finish before it can be stopped.
  pid_t runner_ = 0;
  posix::Descriptor socket_;
  posix::Descriptor output_;
  std::string printed_;
};

}  // namespace

void supervise(const isadiff_plugin& plugin, const std::string& via, Link& link) {
  // Runners would inherit what the library has printed so far, and print it again.
  std::fflush(nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(SIGPIPE, SIG_IGN);
  Supervisor supervisor(plugin, via, link);
  try {
    while (true) supervisor.serve_batch();
  } catch (const HarnessLeft&) {
    return;
  }
}

}  // namespace isadiff::worker
