#include "cases/image.hpp"

#include <algorithm>
#include <cstring>

namespace isadiff {
namespace {

// Eight bytes of it, little-endian. A quiet NaN, whose payload no arithmetic makes.
uint64_t poison_word(DType dtype) {
  if (is_integer(dtype)) return 0xa5a5a5a5a5a5a5a5;
  return size_of(dtype) == 2 ? 0x7fe57fe57fe57fe5 : 0x7ffda5a57ffda5a5;
}

void write_background(const Tensor& tensor, std::span<std::byte> image) {
  if (tensor.layout.blocks.empty()) return poison(tensor.dtype, image);
  std::ranges::fill(image, std::byte{0});
}

}  // namespace

void poison(DType dtype, std::span<std::byte> bytes) {
  const std::array words{poison_word(dtype), poison_word(dtype), poison_word(dtype),
                         poison_word(dtype)};
  size_t done = 0;
  for (; done + sizeof words <= bytes.size(); done += sizeof words) {
    std::memcpy(&bytes[done], words.data(), sizeof words);
  }
  if (done < bytes.size()) std::memcpy(&bytes[done], words.data(), bytes.size() - done);
}

bool is_poison(DType dtype, const std::byte* element) {
  const uint64_t word = poison_word(dtype);
  return std::memcmp(element, &word, size_of(dtype)) == 0;
}

size_t image_size(const Tensor& tensor) {
  return Geometry(tensor.dims, tensor.layout).span() * size_of(tensor.dtype);
}

void write_image(const Tensor& tensor, std::byte* image) {
  const Geometry geometry(tensor.dims, tensor.layout);
  const size_t size = size_of(tensor.dtype);
  const std::span bytes(image, geometry.span() * size);
  if (!tensor.has_data() && tensor.layout.blocks.empty()) return poison(tensor.dtype, bytes);
  if (geometry.span() != tensor.count()) write_background(tensor, bytes);
  if (tensor.has_data()) return geometry.scatter(values_of(tensor)->data(), image, size);
  Bytes unwritten(tensor.count() * size);
  poison(tensor.dtype, unwritten);
  geometry.scatter(unwritten.data(), image, size);
}

std::span<const std::byte> read_image(const Tensor& tensor, const std::byte* image, Bytes& buffer) {
  const Geometry geometry(tensor.dims, tensor.layout);
  const size_t size = size_of(tensor.dtype);
  if (geometry.is_row_major()) return {image, geometry.span() * size};
  buffer.resize(tensor.count() * size);
  geometry.gather(image, buffer.data(), size);
  return buffer;
}

std::optional<int64_t> find_damaged_gap(const Tensor& tensor, const std::byte* image) {
  const Geometry geometry(tensor.dims, tensor.layout);
  if (geometry.span() == tensor.count()) return std::nullopt;
  const size_t size = size_of(tensor.dtype);
  Bytes values;
  Bytes intact(geometry.span() * size);
  write_background(tensor, intact);
  geometry.scatter(read_image(tensor, image, values).data(), intact.data(), size);
  if (std::memcmp(intact.data(), image, intact.size()) == 0) return std::nullopt;
  const bool zero_padded = !tensor.layout.blocks.empty();
  for (size_t offset = 0; offset < intact.size(); ++offset) {
    // A negative zero is a zero.
    if (intact[offset] != image[offset] &&
        !(zero_padded && load(tensor.dtype, image, offset / size) == 0)) {
      return offset;
    }
  }
  return std::nullopt;
}

}  // namespace isadiff
