// An image is an operand as the kernel sees it: in its layout, with poison wherever no value lies.
#pragma once

#include <optional>
#include <span>

#include "cases/tensor.hpp"

namespace isadiff {

// Fills with a NaN of our own for floats, so that any use of it shows, and with 0xA5 for integers.
void poison(DType dtype, std::span<std::byte> bytes);
bool is_poison(DType dtype, const std::byte* element);

size_t image_size(const Tensor& tensor);

// Gaps are poison and block padding is zero. A tensor without data has poison for values.
void write_image(const Tensor& tensor, std::byte* image);

// The values in row-major order: `image` itself if it holds them so, else a copy in `buffer`.
std::span<const std::byte> read_image(const Tensor& tensor, const std::byte* image, Bytes& buffer);

// The offset of the first byte in a gap or in block padding that is not as write_image left it.
std::optional<int64_t> find_damaged_gap(const Tensor& tensor, const std::byte* image);

}  // namespace isadiff
