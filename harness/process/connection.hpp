// The harness's end of the stream to one worker process, wherever that runs.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <stdexcept>

#include "harness/process/process.hpp"
#include "harness/worker/wire.hpp"

namespace isadiff {

// The worker has ended, fallen silent or talked nonsense, or we have abandoned it.
struct ConnectionLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The stream was corrupted or stalled in transit, which no kernel can cause.
struct TransportFailure : ConnectionLost {
  using ConnectionLost::ConnectionLost;
};

// Makes every wait for a worker, pending or later, end at once. Safe in a signal handler.
void abandon_workers();
bool workers_are_abandoned();

// Waits for a poll event on the file. Throws ConnectionLost after `patience` seconds of silence, in
// which a working peer sends heartbeats, or as soon as workers are abandoned.
void wait_for(int file, short event, int patience = 120);

using Settings = std::array<std::string, wire::setting_count>;

// Every method may throw ConnectionLost. Destroying it ends the worker.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual void send(std::span<const std::byte> bytes) = 0;
  virtual void receive(std::span<std::byte> bytes) = 0;
  // The most bytes of exchange area that the worker can hold.
  virtual size_t max_batch() const { return SIZE_MAX; }

  // Sends the settings, and returns the payload of `ready`. Throws LaneUnavailable for `refused`,
  // and LaneBroken for `failed`.
  std::string start(const Settings& settings);

  // Sends a batch and, on a stream, its `requests`. With `is_acknowledged`, waits until the worker
  // confirms that both arrived intact.
  void send_batch(const wire::Batch& batch, std::span<const std::byte> requests,
                  bool is_acknowledged);
  // Skips heartbeats, and reads the payload of `done`.
  void receive_results(std::span<std::byte> results);

  // Whether a message was in transit, so that no kernel was running, when the last method ended.
  bool is_in_transit() const { return is_in_transit_; }

 private:
  wire::Frame receive_frame();

  bool is_in_transit_ = false;
};

// Starts the command with the stream as its standard input and output.
std::unique_ptr<Connection> connect_to(Process::Command command);

template <class T>
std::span<std::byte> bytes_of(T& object) {
  return std::as_writable_bytes(std::span(&object, 1));
}

}  // namespace isadiff
