#include "harness/process/connection.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <atomic>

#include "harness/process/unavailable.hpp"

namespace isadiff {
namespace {

// The most that a worker may send before, or as, its answer to `start`.
constexpr size_t max_greeting = size_t{16} << 20;

// Seconds of silence in the middle of a message after which bytes count as dropped.
constexpr int transit_timeout = 30;

constexpr const char* corrupted_output = "the launcher corrupted the stream from the worker";

std::atomic<bool> abandoned = false;
const int abandonment = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

class ChildConnection : public Connection {
 public:
  explicit ChildConnection(Process::Command command) {
    auto [ours, theirs] = posix::socket_pair();
    command.input = command.output = theirs.get();
    socket_ = std::move(ours);
    process_ = std::make_unique<Process>(command);
  }

  // Gives the supervisor a moment to end the runner, and whatever kernels have started.
  ~ChildConnection() override {
    shutdown(socket_.get(), SHUT_WR);
    pollfd closed{socket_.get(), POLLRDHUP, 0};
    poll(&closed, 1, 1000);
  }

  void send(std::span<const std::byte> bytes) override {
    move_all(bytes, [&](const std::byte* data, size_t size) {
      ssize_t sent = 0;
      while ((sent = ::send(socket_.get(), data, size, MSG_NOSIGNAL | MSG_DONTWAIT)) < 0 &&
             errno == EAGAIN) {
        wait_for(socket_.get(), POLLOUT);
      }
      return sent;
    });
  }

  void receive(std::span<std::byte> bytes) override {
    move_all(bytes, [&](std::byte* data, size_t size) {
      wait_for_input();
      return recv(socket_.get(), data, size, 0);
    });
  }

 private:
  void wait_for_input() const {
    if (!is_in_transit()) return wait_for(socket_.get(), POLLIN);
    try {
      wait_for(socket_.get(), POLLIN, transit_timeout);
    } catch (const ConnectionLost& lost) {
      throw TransportFailure(
          fmt::format("the launcher dropped part of a message: {}", lost.what()));
    }
  }

  void move_all(auto bytes, const auto& move) {
    if (!posix::move_all(bytes.data(), bytes.size(), move)) {
      throw ConnectionLost("the worker " + process_->epitaph());
    }
  }

  posix::Descriptor socket_;
  std::unique_ptr<Process> process_;
};

}  // namespace

void abandon_workers() {
  abandoned = true;
  eventfd_write(abandonment, 1);
}

bool workers_are_abandoned() { return abandoned; }

// Counts seconds one by one, so that a time during which we were suspended counts as one.
void wait_for(int file, short event, int patience) {
  std::array<pollfd, 2> files{{{file, event, 0}, {abandonment, POLLIN, 0}}};
  for (int seconds = 0; seconds < patience; ++seconds) {
    const int ready = poll(files.data(), files.size(), 1000);
    if (abandoned) throw ConnectionLost("interrupted");
    if (ready > 0) return;
  }
  throw ConnectionLost(fmt::format("the worker was silent for {} s", patience));
}

std::unique_ptr<Connection> connect_to(Process::Command command) {
  return std::make_unique<ChildConnection>(std::move(command));
}

std::string Connection::start(const Settings& settings) {
  wire::Writer payload;
  for (const std::string& setting : settings) payload.put_text(setting);
  wire::Frame frame =
      wire::make_frame(wire::Kind::start, payload.bytes.data(), payload.bytes.size());
  send(bytes_of(frame));
  send(std::as_bytes(std::span(payload.bytes)));

  // A launcher may print a banner first.
  receive(bytes_of(frame));
  const std::span window = bytes_of(frame);
  for (size_t skipped = 0; frame.mark != wire::magic && skipped < max_greeting / 256; ++skipped) {
    std::shift_left(window.begin(), window.end(), 1);
    receive(window.last(1));
  }
  if (frame.mark != wire::magic || frame.size > max_greeting) {
    throw ConnectionLost("what answered is not an isadiff worker");
  }
  if (!frame.is_intact()) throw TransportFailure(corrupted_output);
  std::string answer(frame.size, '\0');
  is_in_transit_ = true;
  receive(std::as_writable_bytes(std::span(answer)));
  is_in_transit_ = false;
  if (!frame.matches_payload(answer.data())) throw TransportFailure(corrupted_output);
  if (frame.kind == wire::Kind::refused) throw LaneUnavailable(answer);
  if (frame.kind == wire::Kind::failed) throw LaneBroken(answer);
  if (frame.kind != wire::Kind::ready)
    throw ConnectionLost("what answered is not an isadiff worker");
  return answer;
}

wire::Frame Connection::receive_frame() {
  wire::Frame frame;
  receive(bytes_of(frame).first(1));
  is_in_transit_ = true;
  receive(bytes_of(frame).subspan(1));
  if (!frame.is_intact()) throw TransportFailure(corrupted_output);
  if (frame.kind == wire::Kind::failed)
    throw TransportFailure("the launcher corrupted the stream to the worker");
  is_in_transit_ = frame.kind != wire::Kind::alive;
  return frame;
}

void Connection::send_batch(const wire::Batch& batch, std::span<const std::byte> requests,
                            bool is_acknowledged) {
  struct {
    wire::Frame frame;
    wire::Batch batch;
  } message{wire::make_frame(wire::Kind::batch, &batch, sizeof batch), batch};
  is_in_transit_ = is_acknowledged;
  send(bytes_of(message));
  send(requests);
  if (is_acknowledged && receive_frame().kind != wire::Kind::alive)
    throw TransportFailure(corrupted_output);
}

void Connection::receive_results(std::span<std::byte> results) {
  wire::Frame frame = receive_frame();
  while (frame.kind == wire::Kind::alive) frame = receive_frame();
  if (frame.kind != wire::Kind::done || frame.size != results.size())
    throw TransportFailure(corrupted_output);
  receive(results);
  if (!frame.matches_payload(results.data())) throw TransportFailure(corrupted_output);
  is_in_transit_ = false;
}

}  // namespace isadiff
