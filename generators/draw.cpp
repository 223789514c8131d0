#include "generators/draw.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace isadiff {

int64_t Draw::between(int64_t low, int64_t high) {
  return low + static_cast<int64_t>(random_.next() % static_cast<uint64_t>(high - low + 1));
}

size_t Draw::weighted(std::initializer_list<int> weights) {
  int64_t rest = between(0, std::accumulate(weights.begin(), weights.end(), 0) - 1);
  size_t index = 0;
  while ((rest -= std::data(weights)[index]) >= 0) ++index;
  return index;
}

int64_t Draw::size(int64_t limit) {
  if (limit <= 1) return 1;
  switch (weighted({11, 17, 26, 26, 20})) {
    case 0:
      return 1;
    case 1:
      return between(2, std::min<int64_t>(limit, 8));
    case 2: {
      const int64_t tile = pick({4, 6, 8, 8, 12, 16, 16, 24, 32, 48, 64});
      if (tile > limit) return between(1, limit);
      const int64_t tiles = between(1, std::min<int64_t>(limit / tile, 4));
      return std::min(limit, tiles * tile + pick({-1, 0, 0, 1}));
    }
    case 3:
      return between(1, std::min<int64_t>(limit, pick({16, 32, 64})));
    default: {
      const int64_t bits = between(2, std::bit_width(static_cast<uint64_t>(limit)));
      return between(int64_t{1} << (bits - 1), std::min(limit, (int64_t{1} << bits) - 1));
    }
  }
}

int64_t Draw::long_size(int64_t limit) {
  constexpr int64_t fewest_bits = 7;
  const int64_t most_bits = std::bit_width(static_cast<uint64_t>(limit)) - 1;
  if (most_bits < fewest_bits) return size(limit);
  // Most blocks are at most this deep, and longer sizes are costly.
  constexpr int64_t usual_bits = 11;
  const int64_t top = percent(80) ? std::min(most_bits, usual_bits) : most_bits;
  return beside_power_of_two(between(fewest_bits, top), limit);
}

int64_t Draw::bulky_size(int64_t limit) {
  constexpr int64_t fewest_bits = 5;
  const int64_t most_bits = std::bit_width(static_cast<uint64_t>(limit)) - 1;
  if (most_bits < fewest_bits) return size(limit);
  const int64_t bits = between(std::max(fewest_bits, most_bits - 3), most_bits);
  return beside_power_of_two(bits, (int64_t{3} << bits) / 2);
}

int64_t Draw::beside_power_of_two(int64_t bits, int64_t limit) {
  const int64_t edge = int64_t{1} << bits;
  switch (weighted({25, 30, 45})) {
    case 0:
      return edge + between(-1, 1);
    case 1:
      return edge + between(1, 17);
    default:
      return edge + between(0, std::min(edge, limit - edge));
  }
}

}  // namespace isadiff
