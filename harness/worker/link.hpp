// The worker's end of its stream to the harness.
#pragma once

#include <fcntl.h>

#include <string_view>

#include "posix.hpp"
#include "wire.hpp"

namespace isadiff::worker {

class Link {
 public:
  // Takes over standard input and output, so that no library can read or print into the stream.
  Link()
      : input_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 10), "standard input"),
        output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 10), "standard output") {
    dup2(posix::Descriptor(open("/dev/null", O_RDONLY), "/dev/null").get(), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }

  int input() const { return input_.get(); }

  bool receive(void* data, size_t size) const { return posix::read_all(input(), data, size); }

  bool send(wire::Kind kind, std::string_view payload = {}) const {
    const wire::Frame frame = wire::make_frame(kind, payload.data(), payload.size());
    return posix::write_all(output_.get(), &frame, sizeof frame) &&
           posix::write_all(output_.get(), payload.data(), payload.size());
  }

  void close() {
    input_ = {};
    output_ = {};
  }

 private:
  posix::Descriptor input_;
  posix::Descriptor output_;
};

}  // namespace isadiff::worker
