#include "core/pack.hpp"

#include <algorithm>
#include <type_traits>

namespace isadiff::builtin {
namespace {

template <class Packed, class Source>
Packed packed_value(Source value) {
  if constexpr (sizeof(Packed) == 1 && !std::is_same_v<Source, Packed>) {
    return static_cast<Packed>(value ^ 0x80);
  } else {
    return value;
  }
}

template <class Packed, class Action>
void with_source(const Matrix& matrix, const Action& action) {
  if constexpr (std::is_floating_point_v<Packed>) {
    action(static_cast<const float*>(matrix.data));
  } else {
    with_bytes(matrix, action);
  }
}

template <class Packed, int kGroup>
void pack_src(const Matrix& src, int64_t rows, int64_t depth, void* packed) {
  with_source<Packed>(src, [=](const auto* __restrict from) {
    for (int64_t row = 0; row < rows; ++row, from += src.row_stride) {
      Packed* __restrict to = static_cast<Packed*>(packed) + row * (kSrcRowBytes / sizeof(Packed));
      if (src.column_stride == 1) {
        for (int64_t k = 0; k < depth; ++k) to[k] = packed_value<Packed>(from[k]);
      } else {
        for (int64_t k = 0; k < depth; ++k)
          to[k] = packed_value<Packed>(from[k * src.column_stride]);
      }
      std::fill_n(to + depth, kGroup - 1, Packed{});
    }
  });
}

template <class Packed, int kGroup, class Source>
void pack_step(const Source* __restrict from, const Matrix& weights, int64_t depth, int64_t columns,
               Packed* __restrict to) {
  const auto copy = [&, row_stride = weights.row_stride](auto column_stride, auto count) {
    for (int64_t column = 0; column < columns; ++column, from += column_stride) {
      for (int k = 0; k < kGroup; ++k) {
        *to++ = k < count ? packed_value<Packed>(from[k * row_stride]) : Packed{};
      }
    }
  };
  // Constants let the compiler vectorize the usual case.
  if (weights.column_stride == 1 && depth >= kGroup) {
    copy(std::integral_constant<int, 1>{}, std::integral_constant<int, kGroup>{});
  } else {
    copy(weights.column_stride, depth);
  }
}

template <class Packed, int kGroup>
void pack_weights(const Matrix& weights, int64_t depth, int64_t columns, const Panels& panels) {
  for (int64_t first = 0; first < columns; first += panels.width) {
    Packed* panel = panels.column_start<Packed, kGroup>(first);
    with_source<Packed>(weights.from(0, first), [&](const auto* from) {
      for (int64_t k = 0; k < depth; k += kGroup) {
        pack_step<Packed, kGroup>(from + k * weights.row_stride, weights, depth - k,
                                  std::min(panels.width, columns - first),
                                  panel + k * panels.width);
      }
    });
  }
}

template <class Packed>
std::optional<Element> byte_element() {
  if (sizeof(Packed) > 1) return std::nullopt;
  return std::is_signed_v<Packed> ? Element::s8 : Element::u8;
}

template <class Src, class Weights, int kGroup>
Packer packer() {
  return {sizeof(Src),           kGroup,
          byte_element<Src>(),   byte_element<Weights>(),
          pack_src<Src, kGroup>, pack_weights<Weights, kGroup>};
}

}  // namespace

Packer portable_packer(Packing packing) {
  switch (packing) {
    case Packing::s16_pairs:
      return packer<int16_t, int16_t, 2>();
    case Packing::u8s8_quads:
      return packer<uint8_t, int8_t, 4>();
    case Packing::s8_pairs:
      return packer<int8_t, int8_t, 2>();
    case Packing::s8_quads:
      return packer<int8_t, int8_t, 4>();
    case Packing::s8_octets:
      return packer<int8_t, int8_t, 8>();
    default:
      return packer<float, float, 1>();
  }
}

}  // namespace isadiff::builtin
