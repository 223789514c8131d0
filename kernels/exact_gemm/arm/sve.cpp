#include <arm_sve.h>

#include <cstring>

#include "arm/tiles.hpp"

namespace isadiff::builtin {
namespace {

svfloat32_t load_columns(const float* weights, int column) {
  return svld1(svwhilelt_b32(column, F32Shape::kColumns), weights + column);
}
svint8_t load_columns(const int8_t* weights, int column) {
  return svld1(svwhilelt_b8(4 * column, 4 * Int8Shape::kColumns), weights + 4 * column);
}

svfloat32_t zero_sums(const float*) { return svdup_f32(0); }
svint32_t zero_sums(const int8_t*) { return svdup_s32(0); }

svfloat32_t multiply_add(svfloat32_t sums, const float* src, svfloat32_t weights) {
  return svmla_x(svptrue_b32(), sums, weights, *src);
}
svint32_t multiply_add(svint32_t sums, const int8_t* src, svint8_t weights) {
  int32_t quad;
  std::memcpy(&quad, src, sizeof quad);
  return svdot(sums, svreinterpret_s8(svdup_s32(quad)), weights);
}

void store(svbool_t lanes, float* to, svfloat32_t sums) { svst1(lanes, to, sums); }
void store(svbool_t lanes, uint32_t* to, svint32_t sums) {
  svst1(lanes, to, svreinterpret_u32(sums));
}

// Covers the tile's columns with as many vectors as this CPU's length takes.
template <class Shape>
struct SveTile : Shape {
  using Packed = typename Shape::Packed;
  static constexpr int kGroup = 4 / sizeof(Packed);
  static_assert(Shape::kRows == 4, "SVE vectors cannot form an array, so the rows are spelled out");

  static void multiply(const Packed* src, const Packed* weights, int64_t steps,
                       typename Shape::Sums& sums) {
    for (int column = 0; column < Shape::kColumns; column += static_cast<int>(svcntw())) {
      auto row0 = zero_sums(src), row1 = row0, row2 = row0, row3 = row0;
      for (int64_t k = 0; k < steps * kGroup; k += kGroup) {
        const auto columns = load_columns(weights + k * Shape::kColumns, column);
        row0 = multiply_add(row0, src + k, columns);
        row1 = multiply_add(row1, src + k + Shape::kSrcStride, columns);
        row2 = multiply_add(row2, src + k + 2 * Shape::kSrcStride, columns);
        row3 = multiply_add(row3, src + k + 3 * Shape::kSrcStride, columns);
      }
      const svbool_t lanes = svwhilelt_b32(column, Shape::kColumns);
      store(lanes, sums[0] + column, row0);
      store(lanes, sums[1] + column, row1);
      store(lanes, sums[2] + column, row2);
      store(lanes, sums[3] + column, row3);
    }
  }
};

}  // namespace

void run_sve_f32(const Strip& strip) { run_tiles<SveTile<F32Shape>>(strip); }
void run_sve_int8(const Strip& strip) { run_tiles<SveTile<Int8Shape>>(strip); }

}  // namespace isadiff::builtin
