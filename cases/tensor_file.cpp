#include "cases/tensor_file.hpp"

#include <algorithm>
#include <cstring>

#include "cases/input_error.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

constexpr int64_t run_bytes = 4 << 20;
// A column-major file is swept once for each block, so its blocks are larger.
constexpr int64_t transposed_bytes = 24 << 20;

}  // namespace

bool is_npy_file(const std::filesystem::path& path) {
  return is_npy(MappedFile(path).content()) ||
         matches_pattern("*.np[yz]", lowercase(path.filename().string()));
}

TensorFile::TensorFile(const std::filesystem::path& path, std::optional<DType> raw_dtype)
    : file_(path) {
  const std::string_view content = file_.content();
  if (!raw_dtype || is_npy_file(path)) {
    header_ = within(path.string(), [&] { return parse_npy(content); });
    header_.column_major &= std::ranges::count_if(dims(), [](int64_t n) { return n > 1; }) > 1;
    return;
  }
  const size_t size = size_of(*raw_dtype);
  if (content.size() % size != 0) {
    refuse("{}: its {} bytes are no whole number of {} elements", path.string(), content.size(),
           name_of(*raw_dtype));
  }
  header_ = {.dtype = *raw_dtype, .dims = {static_cast<int64_t>(content.size() / size)}};
}

// Takes a range of one dim with all of the dims after it, visiting it in the file's order.
void TensorFile::transpose_block() {
  const auto size = static_cast<int64_t>(size_of(dtype()));
  const Dims start = unflatten(position_, dims());
  size_t dim = 0;
  int64_t row_length = element_count(dims()) / dims()[0];
  int64_t file_stride = size;
  int64_t first = header_.data_offset + start[0] * size;
  while (row_length * size > transposed_bytes) {
    file_stride *= dims()[dim++];
    row_length /= dims()[dim];
    first += start[dim] * file_stride;
  }
  const int64_t rows = std::min(transposed_bytes / size / row_length, dims()[dim] - start[dim]);
  block_.resize(rows * row_length * size);

  int64_t released = first;
  for (int64_t column = 0; column < row_length; ++column) {
    int64_t to = 0;
    int64_t rest = column;
    for (size_t inner = dim + 1; inner < dims().size(); rest /= dims()[inner++]) {
      to = to * dims()[inner] + rest % dims()[inner];
    }
    int64_t from = first + column * dims()[dim] * file_stride;
    for (int64_t row = 0; row < rows; ++row, from += file_stride, to += row_length) {
      if (from - released > run_bytes) {
        file_.release_pages();
        released = from;
      }
      std::memcpy(&block_[to * size], &file_.content()[from], size);
    }
  }
}

std::span<const std::byte> TensorFile::next() {
  const size_t size = size_of(dtype());
  if (position_ == element_count(dims())) return {};
  file_.release_pages();
  auto run = std::as_bytes(
      std::span(file_.content().substr(header_.data_offset + position_ * size, run_bytes)));
  if (header_.column_major) {
    transpose_block();
    run = block_;
  } else if (header_.big_endian) {
    block_.assign(run.begin(), run.end());
    run = block_;
  }
  for (size_t at = 0; header_.big_endian && at < block_.size(); at += size) {
    std::reverse(&block_[at], &block_[at] + size);
  }
  position_ += run.size() / size;
  return run;
}

Bytes TensorFile::read_all() {
  Bytes bytes;
  bytes.reserve(file_.content().size() - header_.data_offset);
  for (auto run = next(); !run.empty(); run = next()) {
    bytes.append_range(run);
  }
  return bytes;
}

}  // namespace isadiff
