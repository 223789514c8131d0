// File descriptors and shared memory, for both ends of a worker.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <system_error>
#include <utility>

namespace isadiff::posix {

template <class Result>
Result check(Result result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

inline std::byte* map(size_t size, int protection, int flags, int file = -1) {
  void* memory = mmap(nullptr, size, protection, flags, file, 0);
  check(memory == MAP_FAILED ? -1 : 0, "cannot map memory");
  return static_cast<std::byte*>(memory);
}

// Maps pages that are about to be written, at half the price of a fault for each. Only a hint.
inline void prepare_to_write(std::byte* first, size_t size) {
  if (size < size_t{64} << 10) return;
  const size_t lead = reinterpret_cast<uintptr_t>(first) % sysconf(_SC_PAGESIZE);
  madvise(first - lead, lead + size, MADV_POPULATE_WRITE);
}

inline double seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number, const char* what = "bad file descriptor")
      : number_(check(number, what)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

 private:
  int number_ = -1;
};

// Opens /dev/null as each of descriptors 0 to 2 that is closed. Otherwise a new file would get that
// number, and receive printed text or be replaced when a child's streams are redirected.
inline void reserve_standard_streams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

inline Descriptor memory_file(const char* name) {
  return Descriptor(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING), "cannot share memory");
}

inline std::pair<Descriptor, Descriptor> socket_pair() {
  int ends[2];
  check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "cannot make a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// The end to read from, then the end to write to.
inline std::pair<Descriptor, Descriptor> make_pipe() {
  int ends[2];
  check(pipe2(ends, O_CLOEXEC), "cannot make a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// Repeats a read or a write until it has moved `size` bytes. False if the stream ends first.
template <class Byte, class Move>
bool move_all(Byte* data, size_t size, const Move& move) {
  while (size > 0) {
    const ssize_t moved = move(data, size);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    data += moved;
    size -= moved;
  }
  return true;
}

inline bool read_all(int file, void* data, size_t size) {
  return move_all(static_cast<char*>(data), size,
                  [=](char* rest, size_t count) { return read(file, rest, count); });
}

inline bool write_all(int file, const void* data, size_t size) {
  return move_all(static_cast<const char*>(data), size,
                  [=](const char* rest, size_t count) { return write(file, rest, count); });
}

// A file in memory, and this process's view of it.
class SharedMemory {
 public:
  explicit SharedMemory(Descriptor file) : file_(std::move(file)) {}
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory() { unmap(); }

  int descriptor() const { return file_.get(); }
  std::byte* data() const { return data_; }

  // For the process that owns the file. Pages are kept for the next use, up to a limit.
  void resize(size_t size) {
    const size_t length = std::max<size_t>(std::bit_ceil(size), size_t{64} << 20);
    if (length != length_) check(ftruncate(file_.get(), length), "cannot share memory");
    length_ = length;
    view(size);
    prepare_to_write(size);
  }

  // Makes data() cover `size` bytes.
  void view(size_t size) {
    if (size <= mapped_) return;
    const size_t length = std::max<size_t>(std::bit_ceil(size), size_t{16} << 20);
    std::byte* larger = map(length, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get());
    unmap();
    data_ = larger;
    mapped_ = length;
    prepared_ = 0;
  }

  // Of the first `size` bytes in view.
  void prepare_to_write(size_t size) {
    if (size <= prepared_) return;
    posix::prepare_to_write(data_ + prepared_, size - prepared_);
    prepared_ = size;
  }

 private:
  void unmap() {
    if (data_ != nullptr) munmap(data_, mapped_);
  }

  Descriptor file_;
  std::byte* data_ = nullptr;
  size_t mapped_ = 0;
  size_t prepared_ = 0;
  size_t length_ = 0;
};

}  // namespace isadiff::posix
