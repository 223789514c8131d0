#include "reference/grain.hpp"

#include <bit>
#include <limits>

#include "cases/vectorized.hpp"

namespace isadiff {
namespace {

template <class Real, class Bits>
Grain grain_as(std::span<const Real> values) {
  // Positive floats are in the order of their bits, and reductions of integers vectorize.
  constexpr auto infinity = std::bit_cast<Bits>(std::numeric_limits<Real>::infinity());
  constexpr Bits fraction = (Bits{1} << (std::numeric_limits<Real>::digits - 1)) - 1;
  // GCC would turn conditionals here into branches.
  const auto mask = [](bool condition) { return -Bits{condition}; };
  Grain grain;
  vectorized([=, &grain] {
    Bits largest = 0;
    Bits quantum = infinity;
    for (const Real value : values) {
      Bits bits = std::bit_cast<Bits>(value) & std::numeric_limits<Bits>::max();
      bits &= mask(bits < infinity);
      const Bits rest = bits & (bits - 1) & mask((bits & fraction) != 0);
      const auto lowest_bit =
          std::bit_cast<Bits>(std::bit_cast<Real>(bits) - std::bit_cast<Real>(rest));
      const Bits own_quantum = lowest_bit | (infinity & mask(bits == 0));
      largest = bits > largest ? bits : largest;
      quantum = own_quantum < quantum ? own_quantum : quantum;
    }
    grain = {std::bit_cast<Real>(largest), std::bit_cast<Real>(quantum)};
  });
  return grain;
}

template <class Real, class Bits>
Grain grain_as(const Tensor& tensor) {
  const Values values = values_of(tensor);
  const int64_t count = tensor.count();
  std::array<Real, 1024> chunk;
  Grain all;
  for (int64_t begin = 0; begin < count; begin += chunk.size()) {
    const std::span some(chunk.data(), std::min<size_t>(chunk.size(), count - begin));
    load(tensor.dtype, &(*values)[begin * size_of(tensor.dtype)], some);
    const Grain grain = grain_as<Real, Bits>(some);
    all = {std::max(all.largest, grain.largest), std::min(all.quantum, grain.quantum)};
  }
  return all;
}

}  // namespace

Grain grain_of(std::span<const double> values) { return grain_as<double, int64_t>(values); }

Grain grain_of(const Tensor& tensor) {
  const bool wide = tensor.dtype == DType::f64 || tensor.dtype == DType::s32;
  return wide ? grain_as<double, int64_t>(tensor) : grain_as<float, int32_t>(tensor);
}

}  // namespace isadiff
