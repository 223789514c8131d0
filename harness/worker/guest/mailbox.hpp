// How the host and the Bochs guest talk, in strict turns. The guest's only disk is a file in the
// host's memory. The host writes an order there; the guest, which polls, carries it out, writes an
// answer in its place, and rings through Bochs's debug port.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isadiff::mailbox {

inline constexpr size_t sector = 512;

// The guest holds a batch in memory about three times over.
inline constexpr size_t guest_megabytes = 1024;
inline constexpr size_t max_batch = size_t{256} << 20;
inline constexpr size_t max_file = size_t{512} << 20;

enum class Order : uint64_t {
  store,     // Text: a path. Data: the file's content.
  spawn,     // Text: the working folder, the worker's path, then its environment.
  exchange,  // Data: for the worker's stream. The answer's data is the frame that it sends back.
  close,
};

// Fills the first sector. Text, as strings that each end in a zero, and data follow, each from the
// start of a sector.
struct Header {
  Order order = Order::close;
  uint64_t worker = 0;
  uint64_t text_size = 0;  // In an answer, the text says why the order failed.
  uint64_t data_size = 0;
  uint64_t turn = 0;  // Counts orders. Written last, since the guest may be reading.

  uint64_t data_offset() const { return sector + (text_size + sector - 1) / sector * sector; }
};

// Bytes that neither Bochs nor Linux prints.
inline constexpr char ring_alive = 5;
inline constexpr char ring_answered = 6;

}  // namespace isadiff::mailbox
