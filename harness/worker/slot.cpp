#include "slot.hpp"

#include <array>
#include <cstring>

#include "posix.hpp"

namespace isadiff::worker {
namespace {

constexpr size_t least_guard = size_t{16} << 20;

using Pattern = std::array<uint64_t, 8>;

// 64 bytes of poison, as they lie from `address` on.
Pattern pattern_at(const std::byte* address, uint64_t word) {
  Pattern pattern;
  pattern.fill(std::rotr(word, static_cast<int>(reinterpret_cast<uintptr_t>(address) % 8 * 8)));
  return pattern;
}

bool is_filled(std::span<const std::byte> bytes, uint64_t word) {
  const Pattern pattern = pattern_at(bytes.data(), word);
  const size_t head = std::min(bytes.size(), sizeof pattern);
  return std::memcmp(bytes.data(), pattern.data(), head) == 0 &&
         std::memcmp(bytes.data(), bytes.data() + head, bytes.size() - head) == 0;
}

void protect(std::byte* first, size_t size, int protection) {
  posix::check(mprotect(first, size, protection), "cannot make room for an operand");
}

}  // namespace

size_t page_size() {
  static const size_t size = sysconf(_SC_PAGESIZE);
  return size;
}

void fill(std::span<std::byte> bytes, uint64_t word) {
  const Pattern pattern = pattern_at(bytes.data(), word);
  size_t done = 0;
  for (; done + sizeof pattern <= bytes.size(); done += sizeof pattern) {
    std::memcpy(bytes.data() + done, pattern.data(), sizeof pattern);
  }
  std::memcpy(bytes.data() + done, pattern.data(), bytes.size() - done);
}

size_t Placing::pages() const {
  // Pages are aligned, so aligning down from the end stays inside them.
  const bool aligning_is_free = alignment <= page_size() && (!at_start || distance == 0);
  const size_t needed = bytes + overread + distance + (aligning_is_free ? 0 : alignment - 1);
  return std::max<size_t>(1, (needed + page_size() - 1) / page_size());
}

void Slot::open(size_t bytes) {
  if (bytes > reserved_.size() / 3) {
    const size_t part = std::max(least_guard, std::bit_ceil(bytes));
    std::byte* memory = posix::map(3 * part, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS);
    // Huge pages are quicker to fault in, but slow a window that often changes its size.
    if (bytes > least_guard) madvise(memory, 3 * part, MADV_HUGEPAGE);
    if (!reserved_.empty()) munmap(reserved_.data(), reserved_.size());
    reserved_ = {memory, 3 * part};
    window_ = reserved_.subspan(part, 0);
    prepared_ = 0;
  }
  std::byte* first = window_.data();
  const size_t before = window_.size();
  if (bytes > before) protect(first + before, bytes - before, PROT_READ | PROT_WRITE);
  if (bytes < before) protect(first + bytes, before - bytes, PROT_NONE);
  // Closed pages stay in memory for the next large operand, up to a limit.
  const size_t kept = std::max(bytes, least_guard);
  if (kept < before) madvise(first + kept, before - kept, MADV_DONTNEED);
  if (bytes > prepared_) posix::prepare_to_write(first + prepared_, bytes - prepared_);
  prepared_ = std::min(std::max(prepared_, bytes), kept);
  window_ = {first, bytes};
}

void Slot::place(const Placing& placing) {
  open(placing.pages() * page_size());
  const auto first = reinterpret_cast<uintptr_t>(window_.data());
  const uintptr_t wanted = placing.at_start ? first + placing.distance + placing.alignment - 1
                                            : first + window_.size() - placing.distance -
                                                  placing.overread - placing.bytes;
  const size_t offset = (wanted & ~(placing.alignment - 1)) - first;
  operand_ = window_.subspan(offset, placing.bytes);
  poison_ = placing.poison;
  fill(window_.first(offset), poison_);
  fill(window_.subspan(offset + placing.bytes), poison_);
}

void Slot::trim() {
  if (window_.size() > least_guard) open(0);
}

bool Slot::guards(const std::byte* address) const {
  const auto holds = [=](std::span<std::byte> range) {
    return address >= range.data() && address < range.data() + range.size();
  };
  return holds(reserved_) && !holds(window_);
}

const std::byte* Slot::damaged_canary() const {
  const auto before = window_.first(operand_.data() - window_.data());
  const auto after = window_.subspan(before.size() + operand_.size());
  const auto damaged = [&](const std::byte& canary) { return !is_filled({&canary, 1}, poison_); };
  if (!is_filled(after, poison_)) return &*std::find_if(after.begin(), after.end(), damaged);
  if (!is_filled(before, poison_)) return &*std::find_if(before.rbegin(), before.rend(), damaged);
  return nullptr;
}

}  // namespace isadiff::worker
