// Memory for one operand, between two large regions that no access may touch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace isadiff::worker {

size_t page_size();

// Repeats `word` over `bytes`, in step with the address.
void fill(std::span<std::byte> bytes, uint64_t word);

struct Placing {
  size_t bytes = 0;
  size_t alignment = 1;
  size_t distance = 0;  // From the guard region that it lies against.
  size_t overread = 0;  // Bytes past the end that must be readable.
  bool at_start = false;
  uint64_t poison = 0;

  // The number of pages to open for it.
  size_t pages() const;
};

// The open pages are exactly those that the operand needs, so that whether a stray access is seen
// depends on the case alone, and not on those before it. A slot lasts as long as the process.
class Slot {
 public:
  // Poisons the open bytes on both sides of the operand, as canaries.
  void place(const Placing& placing);

  // Gives back most of a large operand's memory, which the next lane to run will need.
  void trim();

  std::span<std::byte> operand() const { return operand_; }
  uint64_t poison() const { return poison_; }

  bool guards(const std::byte* address) const;

  // The changed canary nearest to the operand, or null.
  const std::byte* damaged_canary() const;

 private:
  void open(size_t bytes);

  std::span<std::byte> reserved_;  // Three equal parts, with the window at the start of the second.
  std::span<std::byte> window_;
  std::span<std::byte> operand_;
  size_t prepared_ = 0;  // So many bytes from the start of the window are in memory.
  uint64_t poison_ = 0;
};

}  // namespace isadiff::worker
