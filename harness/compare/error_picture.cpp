#include "harness/compare/error_picture.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace isadiff {
namespace {

constexpr int64_t most_pixels = 1024;
constexpr int64_t least_pixels = 256;

using Color = std::array<uint8_t, 3>;
// Equal, passing, and mismatches below 0.1%, 1%, 10% and beyond.
constexpr std::array<Color, 6> colors{{{255, 255, 255},
                                       {190, 215, 240},
                                       {250, 200, 40},
                                       {245, 135, 30},
                                       {220, 40, 30},
                                       {120, 0, 20}}};

// An image's few channels stay with their pixel, and a flat list is folded to about a square.
int64_t column_count(Dims dims) {
  constexpr int64_t most_channels = 4;
  std::erase(dims, 1);
  if (dims.size() > 2 && dims.back() <= most_channels) return dims.back() * dims.end()[-2];
  if (dims.size() > 1) return dims.back();
  return std::bit_ceil(static_cast<uint64_t>(std::sqrt(element_count(dims))));
}

}  // namespace

ErrorPicture::ErrorPicture(const Dims& dims)
    : columns_(column_count(dims)),
      rows_((element_count(dims) + columns_ - 1) / columns_),
      width_(std::min(columns_, most_pixels)),
      height_(std::min(rows_, most_pixels)),
      levels_(width_ * height_) {}

void ErrorPicture::mark(int64_t position, std::span<const double> relative_errors,
                        std::span<const int64_t> failed) {
  for (size_t index = 0; index < failed.size(); ++index) {
    const double error = relative_errors[index];
    if (error == 0 && !failed[index]) continue;
    const int64_t at = position + index;
    uint8_t& level =
        levels_[at / columns_ * height_ / rows_ * width_ + at % columns_ * width_ / columns_];
    level = std::max<int>(
        level, failed[index] ? 2 + (error >= 1e-3) + (error >= 1e-2) + (error >= 0.1) : 1);
  }
}

std::string ErrorPicture::png() const {
  const int64_t zoom = std::max<int64_t>(least_pixels / std::max(width_, height_), 1);
  std::vector<Color> pixels;
  for (int64_t y = 0; y < height_ * zoom; ++y) {
    for (int64_t x = 0; x < width_ * zoom; ++x)
      pixels.push_back(colors[levels_[y / zoom * width_ + x / zoom]]);
  }
  std::string file;
  const auto append = [](void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), size);
  };
  stbi_write_png_to_func(append, &file, width_ * zoom, height_ * zoom, sizeof(Color), pixels.data(),
                         0);
  return file;
}

}  // namespace isadiff
