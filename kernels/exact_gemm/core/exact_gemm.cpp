#include "isadiff/exact_gemm.hpp"

#include <stdexcept>
#include <string>
#include <type_traits>

#include "core/multiply.hpp"
#include "core/tiers.hpp"

namespace isadiff {
namespace {

const builtin::TileKernel& kernel_for(std::string_view name) {
  const std::vector<builtin::Tier>& tiers = builtin::tiers();
  for (auto tier = tiers.rbegin(); tier != tiers.rend(); ++tier) {
    if (tier->runs_here && (name.empty() || name == tier->name)) return tier->exact_int8;
  }
  throw std::invalid_argument("exact_gemm: this CPU has no tier named " + std::string(name));
}

template <class T>
builtin::Matrix matrix_of(const Int8Matrix<T>& matrix) {
  return {std::is_signed_v<T> ? builtin::Element::s8 : builtin::Element::u8, matrix.data,
          matrix.row_stride, matrix.column_stride};
}

template <class T>
builtin::ZeroPoints zero_points_of(const Int8Matrix<T>& matrix) {
  return {matrix.zero_point != 0 ? &matrix.zero_point : nullptr};
}

}  // namespace

template <class A, class B>
void exact_gemm(int64_t m, int64_t n, int64_t k, const Int8Matrix<A>& a, const Int8Matrix<B>& b,
                int32_t* c, int64_t c_row_stride, std::string_view tier) {
  if (m < 0 || n < 0 || k < 0) throw std::invalid_argument("exact_gemm: a size is negative");
  if (m > 1 && c_row_stride < n) {
    throw std::invalid_argument("exact_gemm: c_row_stride is less than n");
  }
  builtin::multiply(kernel_for(tier), {m, n, k, matrix_of(a), matrix_of(b), c, c_row_stride,
                                       zero_points_of(a), zero_points_of(b)});
}

using U8 = const Int8Matrix<uint8_t>&;
using S8 = const Int8Matrix<int8_t>&;
template void exact_gemm(int64_t, int64_t, int64_t, U8, S8, int32_t*, int64_t, std::string_view);
template void exact_gemm(int64_t, int64_t, int64_t, S8, S8, int32_t*, int64_t, std::string_view);
template void exact_gemm(int64_t, int64_t, int64_t, U8, U8, int32_t*, int64_t, std::string_view);
template void exact_gemm(int64_t, int64_t, int64_t, S8, U8, int32_t*, int64_t, std::string_view);

std::vector<std::string_view> exact_gemm_tiers() {
  std::vector<std::string_view> names;
  for (const builtin::Tier& tier : builtin::tiers()) {
    if (tier.runs_here && (names.empty() || names.back() != tier.name))
      names.emplace_back(tier.name);
  }
  return names;
}

}  // namespace isadiff
