#include "cases/safetensors.hpp"

#include <cstring>

#include "cases/input_error.hpp"
#include "cases/json_field.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"

namespace isadiff {
namespace {

constexpr size_t length_bytes = 8;
constexpr uint64_t max_json_header_bytes = 16 << 20;

}  // namespace

bool is_safetensors(std::string_view content) {
  return content.size() > length_bytes && content[length_bytes] == '{' &&
         content[length_bytes - 1] == 0;
}

std::vector<StoredTensor> integer_safetensors(std::string_view content) {
  if (!is_safetensors(content)) refuse("is not a safetensors file");
  uint64_t length = 0;
  std::memcpy(&length, content.data(), length_bytes);
  if (length > max_json_header_bytes)
    refuse("its header is over the limit of {} MiB", max_json_header_bytes >> 20);
  if (length > content.size() - length_bytes) refuse("truncated in its header");
  const auto data = std::as_bytes(std::span(content.substr(length_bytes + length)));

  std::vector<StoredTensor> tensors;
  size_t bytes_taken = 0;
  for (const auto& [key, field] :
       JsonField::parse(content.substr(length_bytes, length)).members()) {
    if (key == "__metadata__") continue;
    const JsonField offsets = field.at("data_offsets");
    if (offsets.size() != 2) offsets.refuse("expected a begin and an end");
    const int64_t begin = offsets[0].integer(0, INT64_MAX);
    const size_t end = offsets[1].integer(begin, INT64_MAX);
    if (end > data.size()) field.refuse("the file is truncated before the end of this tensor");
    bytes_taken += end - begin;
    if (bytes_taken > data.size()) field.refuse("overlaps another tensor");
    const std::string type = field.at("dtype").text();
    if (!is_among(type, "I8 U8 I16 U16 I32 U32")) continue;
    const size_t element_bytes = parse_integer(std::string_view(type).substr(1), 8, 32) / 8;

    StoredTensor tensor{field.path(), {}, data.subspan(begin, end - begin), type};
    const JsonField shape = field.at("shape");
    if (shape.size() > max_rank) shape.refuse(fmt::format("over the limit of {} dims", max_rank));
    for (const JsonField& size : shape.items()) tensor.dims.push_back(size.integer(0, INT64_MAX));
    if (element_count(tensor.dims) * element_bytes != tensor.data.size()) {
      field.refuse(fmt::format("has {} bytes, but the shape {}", tensor.data.size(),
                               join(tensor.dims, "x")));
    }
    tensors.push_back(std::move(tensor));
  }
  return tensors;
}

}  // namespace isadiff
