#include "arena.hpp"

#include <sys/mman.h>

namespace isadiff::worker {

std::span<std::byte> Arena::place(std::string_view name, const Placing& placing,
                                  const std::byte* original) {
  const std::lock_guard lock(placing_);
  const size_t index = block_count_;
  if (index == max_blocks) {
    throw std::length_error("a call may have " + std::to_string(max_blocks) + " blocks of memory");
  }
  Block& block = blocks_[index];
  block.slot = &slots_[index][std::min(placing.pages(), size_classes) - 1];
  block.slot->place(placing);
  block.name.set(name);
  block.original = original;
  block_count_.store(index + 1, std::memory_order_release);
  return block.slot->operand();
}

const Arena::Block* Arena::guarded_by(const std::byte* address) const {
  for (const Block& block : std::span(blocks_).first(block_count_)) {
    if (block.slot->guards(address)) return &block;
  }
  return nullptr;
}

bool Arena::open_guard_page(const Block& block, std::byte* address, bool writable) {
  std::byte* page = address - reinterpret_cast<uintptr_t>(address) % page_size();
  const auto open = std::span(open_pages_).first(open_page_count_);
  if (std::ranges::find(open, page) != open.end()) {
    return !writable || mprotect(page, page_size(), PROT_READ | PROT_WRITE) == 0;
  }
  if (open.size() == max_open_pages) return false;
  if (mprotect(page, page_size(), PROT_READ | PROT_WRITE) != 0) return false;
  open_pages_[open_page_count_++] = page;
  fill({page, page_size()}, block.slot->poison());
  return writable || mprotect(page, page_size(), PROT_READ) == 0;
}

void Arena::finish_call(wire::StrayAccess& stray) {
  for (const Block& block : std::span(blocks_).first(block_count_)) {
    const std::span<const std::byte> now = block.slot->operand();
    if (const std::byte* canary = block.slot->damaged_canary()) {
      record(stray, wire::Access::write, block, canary);
    }
    if (block.original != nullptr && std::memcmp(now.data(), block.original, now.size()) != 0) {
      record(stray, wire::Access::write_to_input, block,
             &*std::mismatch(now.begin(), now.end(), block.original).first);
    }
    block.slot->trim();
  }
  for (std::byte* page : std::span(open_pages_).first(open_page_count_)) {
    mprotect(page, page_size(), PROT_NONE);
  }
  open_page_count_ = 0;
  block_count_.store(0, std::memory_order_release);
}

bool record(wire::StrayAccess& stray, wire::Access access, const Arena::Block& block,
            const std::byte* address) {
  if (access <= stray.access) return false;
  const std::span<const std::byte> operand = block.slot->operand();
  stray = {access, block.name, address - operand.data(), std::ssize(operand), {}};
  return true;
}

}  // namespace isadiff::worker
