#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace isadiff::builtin {

// A buffer that only grows. Kept thread_local, it spares repeated calls any allocation.
template <class T>
class Scratch {
 public:
  // Room for `count` elements from the start of a cache line. Earlier content is not kept.
  T* reserve(int64_t count) {
    constexpr size_t kCacheLine = 64;
    const size_t needed = count + kCacheLine / sizeof(T);
    if (storage_.size() < needed) storage_.assign(needed, T{});
    void* start = storage_.data();
    size_t space = needed * sizeof(T);
    return static_cast<T*>(std::align(kCacheLine, count * sizeof(T), start, space));
  }

 private:
  std::vector<T> storage_;
};

}  // namespace isadiff::builtin
