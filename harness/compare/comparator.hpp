// Compares a tensor with what is expected of it, a run of elements at a time, in flat memory.
#pragma once

#include <cstddef>

#include "cases/result.hpp"
#include "harness/compare/error_picture.hpp"
#include "harness/compare/tolerance.hpp"

namespace isadiff {

class Comparator {
 public:
  Comparator(DType dtype, Dims dims, const Tolerance& tolerance);

  // The next `count` elements, in row-major order. `low` and `high` are the ends of the derived
  // bound, in the tensor's type, or null; a NaN in `low` allows anything.
  void add(int64_t count, const std::byte* got, const std::byte* expected,
           const std::byte* low = nullptr, const std::byte* high = nullptr);

  void draw_on(ErrorPicture& picture) { picture_ = &picture; }

  // Exact, within, tolerated or mismatch.
  Verdict verdict() const;
  Comparison comparison() const;

 private:
  struct Peak {
    double error = 0;
    int64_t at = -1;
    double expected = 0;
    double got = 0;
  };
  struct Peaks {
    Peak relative, absolute, ulps;
  };
  struct Chunk;

  void add_chunk(int64_t count, const std::byte* got, const std::byte* expected,
                 const std::byte* low, const std::byte* high);
  bool is_unremarkable(Chunk& chunk) const;
  void measure(Chunk& chunk) const;
  void raise(Peaks& peaks, const Chunk& chunk) const;
  void mark_on_map(const Chunk& chunk);
  void record_mismatches(const Chunk& chunk, const std::byte* got);

  DType dtype_;
  Dims dims_;
  Tolerance tolerance_;
  ErrorPicture* picture_ = nullptr;
  int64_t position_ = 0;
  int64_t differing_ = 0;
  int64_t mismatches_ = 0;
  int64_t unwritten_ = 0;
  bool nonzero_for_zero_ = false;
  Peaks among_all_;
  Peaks among_mismatches_;
  std::vector<Sample> samples_;
  std::vector<std::string> map_;
};

}  // namespace isadiff
