// The slots of the call in progress, and what the kernel did outside them.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <string_view>

#include "slot.hpp"
#include "wire.hpp"

namespace isadiff::worker {

// Any thread may place blocks and hit guards. The rest happens between calls.
class Arena {
 public:
  struct Block {
    Slot* slot = nullptr;
    decltype(wire::StrayAccess::operand) name{};
    const std::byte* original = nullptr;  // For an input, what it must still hold afterwards.
  };

  // The nth block of every call gets the same address, given the same size and placing.
  std::span<std::byte> place(std::string_view name, const Placing& placing,
                             const std::byte* original = nullptr);
  size_t block_count() const { return block_count_; }
  // Frees later blocks, unchecked.
  void release_from(size_t block) { block_count_ = block; }

  // These two are safe in a signal handler.
  const Block* guarded_by(const std::byte* address) const;
  // Lets the kernel go on, reading poison or writing. False once it has had too many pages.
  bool open_guard_page(const Block& block, std::byte* address, bool writable);

  // Records damaged canaries and inputs, closes the guard pages, and frees the slots.
  void finish_call(wire::StrayAccess& stray);

 private:
  static constexpr size_t max_blocks = 256;
  static constexpr size_t max_open_pages = 256;
  // Each small number of pages has its own slot, so that small calls need no mprotect.
  static constexpr size_t size_classes = 17;

  std::mutex placing_;
  std::array<std::array<Slot, size_classes>, max_blocks> slots_;
  std::array<Block, max_blocks> blocks_;
  std::atomic<size_t> block_count_ = 0;
  std::array<std::byte*, max_open_pages> open_pages_{};
  size_t open_page_count_ = 0;
};

// Keeps the access in `stray` if it is of a graver kind than the one there, and says so.
bool record(wire::StrayAccess& stray, wire::Access access, const Arena::Block& block,
            const std::byte* address);

}  // namespace isadiff::worker
