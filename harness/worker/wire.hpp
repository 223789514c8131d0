// What the harness and a worker say to each other. Both ends are 64-bit and little-endian.
//
// The harness sends `start`, and the worker answers `ready` or `refused`. Then each `batch` is
// answered by any number of `alive` and one `done`, or by `failed` if it arrived corrupted. Behind
// a launcher command, the first `alive` is sent at once. Closing the stream ends the worker.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>

namespace isadiff::wire {

// Its last byte is the version of this format.
inline constexpr uint64_t magic = 0x03'66'66'69'64'61'73'e9;

// `start` is answered by `ready`, by `refused` if the tier cannot run there, or by `failed`.
enum class Kind : uint64_t { start, ready, refused, failed, batch, alive, done };

// Detects corruption by a launcher. Any change within one 8-byte word changes it.
inline uint64_t compute_checksum(const void* data, size_t size) {
  uint64_t checksum = size;
  const auto mix = [&](uint64_t word) {
    checksum = std::rotl(checksum ^ word, 29) * 0x9e3779b97f4a7c15;
  };
  const auto* bytes = static_cast<const char*>(data);
  uint64_t word = 0;
  for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
    std::memcpy(&word, bytes, sizeof word);
    mix(word);
  }
  for (; size > 0; --size) mix(static_cast<uint8_t>(*bytes++));
  return checksum;
}

// Followed by `size` bytes.
struct Frame {
  uint64_t mark = magic;
  Kind kind = Kind::start;
  uint64_t size = 0;
  uint64_t payload_checksum = 0;
  uint64_t header_checksum = 0;  // Of the fields above.

  uint64_t compute_header_checksum() const {
    return compute_checksum(this, offsetof(Frame, header_checksum));
  }
  bool is_intact() const { return mark == magic && header_checksum == compute_header_checksum(); }
  bool matches_payload(const void* payload) const {
    return payload_checksum == compute_checksum(payload, size);
  }
};

inline Frame make_frame(Kind kind, const void* payload, size_t size) {
  Frame frame{.kind = kind, .size = size, .payload_checksum = compute_checksum(payload, size)};
  frame.header_checksum = frame.compute_header_checksum();
  return frame;
}

// The payload of `start` is these strings. With no tier, `ready` lists the plugin's kernels. With
// one, it holds the library's name.
enum Setting : uint8_t { plugin, argument, tier, family, environment, via, setting_count };

// As `via`, it asks which files a guest will need: the worker tries to start the library, if given
// a tier, and whatever comes of it answers `ready` with the path of everything loaded.
inline constexpr std::string_view survey = "survey";

// These launchers hand the worker its exchange area as a file. Others send it down the stream.
constexpr bool shares_memory(std::string_view launcher) {
  return launcher == "native" || launcher == "qemu";
}
constexpr bool is_launcher_command(std::string_view launcher) {
  return !shares_memory(launcher) && launcher != "bochs";
}
inline constexpr int exchange_descriptor = 3;

// The exchange area holds outcomes and outputs, then from `requests` on, requests and problems.
// On a stream, the second part follows `batch` and the first is the payload of `done`.
struct Batch {
  uint64_t count = 0;
  uint64_t requests = 0;
  uint64_t size = 0;
  uint64_t checksum = 0;  // Of the second part, behind a launcher command.
};

struct Request {
  uint64_t problem = 0;  // Offsets into the exchange area.
  uint64_t images = 0;
  uint64_t outputs = 0;
  double timeout = 0;
  uint32_t row = 0;
  uint32_t fresh = 0;
  int64_t repeats = 0;
  uint64_t trace = 0;  // Where to record one, if not 0.
};

// A problem is a count of calls, the last being the one that is checked. A call is
//   Call, op, implementation,
//   for each tensor: Operand, name, dims, strides, blocks,
//   for each parameter: name, choice, count, values,
//   for each post-op: PostOp, function.
struct Call {
  int32_t tensor_count = 0;
  int32_t param_count = 0;
  int32_t post_op_count = 0;
  int32_t threads = 1;
  int32_t implementation_index = 0;
};

inline constexpr uint64_t no_image = ~uint64_t{0};

struct Operand {
  uint64_t bytes = 0;
  uint64_t image = no_image;  // From Request::images. Without one, the operand is all poison.
  uint64_t poison = 0;
  uint64_t distance = 0;  // Bytes from its guard region.
  int16_t alias = -1;     // The output whose memory it shares.
  uint8_t dtype = 0;
  uint8_t element_size = 0;
  uint8_t rank = 0;
  uint8_t block_count = 0;
  uint8_t any_layout = 0;
  uint8_t at_start = 0;
  uint64_t output = 0;
};

struct PostOp {
  int32_t kind = 0;
  int32_t operand = -1;
  float alpha = 0;
  float beta = 0;
};

// Images and outputs each take a whole number of cache lines.
constexpr uint64_t padded(uint64_t bytes) { return (bytes + 63) & ~uint64_t{63}; }

// Cut to fit, and readable whatever a kernel has scribbled over it.
template <size_t Size>
struct Text {
  char bytes[Size];

  void set(std::string_view text) { bytes[text.copy(bytes, Size - 1)] = 0; }
  std::string_view view() const { return {bytes, strnlen(bytes, Size)}; }
};

struct Instruction {
  Text<63> place;
  uint8_t size;
  uint8_t bytes[12];
};

// Of several in one call, the first of the highest kind is kept.
enum class Access : uint8_t { none, read, write_to_input, write };

struct StrayAccess {
  Access access;
  Text<47> operand;
  int64_t offset;  // From the operand's first byte.
  int64_t operand_bytes;
  Instruction instruction;  // Known only when it hit a guard region.
};

enum class Ending : uint8_t {
  pending,
  returned,
  unsupported,
  error,
  gave_up,  // The worker lacked the memory for the call.
  signal,
  exit,
  timeout,
  strayed,  // Stopped for touching too many guard pages.
};

struct Outcome {
  Ending ending;
  uint8_t in_earlier_call;  // The fault is that of an earlier call.
  uint8_t misread_code;     // The emulator gets some of the generated code wrong. Only for a fresh
                            // request.
  uint8_t lacks_vzeroupper;
  int32_t code;         // The signal or exit status.
  uint64_t address;     // Of a bad access that ended in a signal.
  Text<112> damaged;    // Names of what the kernel should have preserved, with ", " between.
  uint32_t control[2];  // MXCSR or FPCR before and after, if it is among them.
  double seconds;
  StrayAccess stray;
  Instruction instruction;  // That raised the signal.
  Text<128> implementation;
  Text<320> message;  // The kernel's own, or the end of what it printed before dying.
};

class Writer {
 public:
  template <class T>
  void put(const T* values, size_t count) {
    if (count != 0) bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
  }
  template <class T>
  void put(const T& value) {
    put(&value, 1);
  }
  void put_text(std::string_view text) {
    bytes.append(text.substr(0, text.find('\0')));
    bytes.push_back('\0');
  }

  std::string bytes;
};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }

  template <class T>
  void get(T* values, size_t count) {
    std::memcpy(values, take(count * sizeof(T)), count * sizeof(T));
  }
  template <class T>
  T get() {
    T value;
    get(&value, 1);
    return value;
  }
  const char* get_text() { return take(std::min(rest_.find('\0'), rest_.size()) + 1); }

 private:
  const char* take(size_t size) {
    if (size > rest_.size()) throw std::runtime_error("a worker's message is cut short");
    const char* first = rest_.data();
    rest_.remove_prefix(size);
    return first;
  }

  std::string_view rest_;
};

}  // namespace isadiff::wire
