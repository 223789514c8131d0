// The program's allocator. Large tensors get huge pages, which take far less time to fault in.
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <new>

void* operator new(size_t size) {
  constexpr size_t huge_page = 2uz << 20;
  auto* memory = static_cast<char*>(malloc(size));
  if (memory == nullptr) throw std::bad_alloc();
  if (size >= 2 * huge_page) {
    const size_t lead = -reinterpret_cast<uintptr_t>(memory) % huge_page;
    madvise(memory + lead, (size - lead) / huge_page * huge_page, MADV_HUGEPAGE);
  }
  return memory;
}

void operator delete(void* memory) noexcept { free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { free(memory); }
