// Random choices, made one after another from a RapidCheck source.
//
// Never draw twice in the arguments of one call or operator: compilers evaluate those in different
// orders, and a seed must give the same case everywhere. Braced lists are in order, and safe.
#pragma once

#include <rapidcheck/Random.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace isadiff {

class Draw {
 public:
  explicit Draw(const rc::Random& random) : random_(random) {}

  // Both ends are included.
  int64_t between(int64_t low, int64_t high);
  bool percent(int chance) { return between(1, 100) <= chance; }
  uint32_t seed() { return static_cast<uint32_t>(random_.next()); }

  // An index, as likely as its weight.
  size_t weighted(std::initializer_list<int> weights);

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[between(0, choices.size() - 1)];
  }
  template <class Range>
  auto pick(const Range& choices) {
    return choices[between(0, std::size(choices) - 1)];
  }

  // From 1 to `limit`, or 1 if that is less: often 1 or tiny, often beside a multiple of a vector
  // width or block size, often with any remainder alike, and otherwise even over the powers of two.
  int64_t size(int64_t limit);

  // Beside one of the sizes where blocking changes or a narrow index overflows, up to `limit`.
  int64_t long_size(int64_t limit);

  // From 32 or so, mostly a little over a power of two that is `limit` at most: whole cache blocks
  // and any remainder.
  int64_t bulky_size(int64_t limit);

 private:
  int64_t beside_power_of_two(int64_t bits, int64_t limit);

  rc::Random random_;
};

}  // namespace isadiff
