#include "generators/sparse.hpp"

#include <algorithm>
#include <bit>

namespace isadiff {

int64_t draw_term_index(int64_t length, Draw& draw) {
  switch (draw.weighted({50, 10, 10, 5, 25})) {
    case 0:
      return draw.between(0, length - 1);
    case 1:
      return length - 1;
    case 2:
      return draw.between(std::max<int64_t>(length - 64, 0), length - 1);
    case 3:
      return 0;
    default: {
      const int64_t max_bits = std::bit_width(static_cast<uint64_t>(length)) - 1;
      const int64_t block_size = int64_t{1}
                                 << draw.between(std::max<int64_t>(max_bits - 6, 0), max_bits);
      const int64_t block_start =
          block_size * draw.between(1, std::min<int64_t>(length / block_size, 2));
      return std::min(block_start - draw.between(0, 1), length - 1);
    }
  }
}

double draw_full_precision_value(Draw& draw) {
  constexpr int64_t half = int64_t{1} << 52;
  const int64_t bits = draw.between(0, 2 * half - 1);
  return (bits < half ? -1 : 1) * static_cast<double>(half + bits % half) * 0x1p-53;
}

void transform_lines(Tensor& tensor, size_t first_dim, size_t end_dim,
                     const std::function<void(std::span<double>)>& transform) {
  if (tensor.count() == 0) return;
  const auto dims = tensor.dims.begin();
  const int64_t length = element_count({dims + first_dim, dims + end_dim});
  const int64_t stride = element_count({dims + end_dim, tensor.dims.end()});
  std::vector<double> numbers = numbers_of(tensor);
  std::vector<double> line(length);
  for (int64_t slab = 0; slab < std::ssize(numbers); slab += length * stride) {
    for (int64_t first = slab; first < slab + stride; ++first) {
      for (int64_t i = 0; i < length; ++i) line[i] = numbers[first + i * stride];
      transform(line);
      for (int64_t i = 0; i < length; ++i) numbers[first + i * stride] = line[i];
    }
  }
  tensor.data = make_values(tensor.dtype, numbers);
}

void sparsify_lines(Tensor& tensor, size_t first_dim, size_t end_dim, double magnitude,
                    Draw& draw) {
  transform_lines(tensor, first_dim, end_dim, [&](std::span<double> line) {
    std::ranges::fill(line, 0);
    for (int64_t count = draw.between(1, 4); count > 0; --count) {
      const int64_t index = draw_term_index(std::ssize(line), draw);
      line[index] = magnitude * draw_full_precision_value(draw);
    }
  });
}

void sparsify_contraction(Case& c, std::string_view factor, size_t first_dim, size_t end_dim,
                          Draw& draw) {
  if (is_integer(c.tensor(factor).dtype)) return;
  for (const char* name : {"src", "weights", "bias", "dst"}) {
    Tensor* tensor = c.find(name);
    if (tensor && tensor->has_data() && !is_integer(tensor->dtype))
      tensor->data = Fill{FillKind::uniform, -1, 1, 1, draw.seed()};
  }
  sparsify_lines(c.tensor(factor), first_dim, end_dim, 1, draw);
}

}  // namespace isadiff
