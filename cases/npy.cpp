#include "cases/npy.hpp"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"

namespace isadiff {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t max_header_bytes = 1 << 16;

// In the order of DType.
constexpr std::array<std::string_view, 7> type_codes{"f4", "f8", "V2", "f2", "i4", "i1", "u1"};

// Reads the Python dictionary that a header is.
class Literal {
 public:
  explicit Literal(std::string_view text) : rest_(text) {}

  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse("damaged .npy header: expected '{}'", token);
  }

  std::string_view until(char end) {
    const std::string_view text = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(text.size());
    expect({&end, 1});
    return text;
  }

  std::string_view quoted() {
    if (take("\"")) return until('"');
    expect("'");
    return until('\'');
  }

 private:
  std::string_view rest_;
};

void read_type(Literal& literal, TensorHeader& header) {
  if (literal.take("[")) refuse("holds records, not plain numbers");
  std::string_view code = literal.quoted();
  header.big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  const auto found = std::ranges::find(type_codes, code);
  if (found == type_codes.end()) {
    refuse(
        "holds NumPy type '{:.20}'; convert it with astype to one of float64, float32, float16, "
        "bfloat16, int32, int8 and uint8",
        code);
  }
  header.dtype = static_cast<DType>(found - type_codes.begin());
}

Dims read_shape(Literal& literal) {
  literal.expect("(");
  Dims dims;
  // Python 2 wrote an L after each size.
  for (const std::string& size : split(literal.until(')'), ", L")) {
    dims.push_back(within("shape", [&] { return parse_integer(size, 0, INT64_MAX); }));
  }
  if (dims.size() > max_rank) refuse("shape: over the limit of {} dims", max_rank);
  return dims;
}

TensorHeader read_dictionary(Literal literal) {
  TensorHeader header;
  std::set<std::string_view> keys;
  literal.expect("{");
  while (!literal.take("}")) {
    const std::string_view key = *keys.insert(literal.quoted()).first;
    literal.expect(":");
    if (key == "descr") {
      read_type(literal, header);
    } else if (key == "shape") {
      header.dims = read_shape(literal);
    } else if (key == "fortran_order") {
      header.column_major = literal.take("True");
      if (!header.column_major) literal.expect("False");
    } else {
      refuse("damaged .npy header: unknown key '{:.20}'", key);
    }
    literal.take(",");
  }
  if (keys.size() != 3) refuse("damaged .npy header: needs descr, fortran_order and shape");
  return header;
}

}  // namespace

bool is_npy(std::string_view content) { return content.starts_with(magic); }

TensorHeader parse_npy(std::string_view content) {
  if (content.starts_with("PK")) refuse("is an archive such as .npz; unzip it for its .npy files");
  if (!is_npy(content)) refuse("is not a .npy file");
  constexpr size_t length_at = magic.size() + 2;
  if (content.size() < length_at + 4) refuse("truncated in its .npy header");
  const int version = static_cast<unsigned char>(content[magic.size()]);
  if (version < 1 || version > 3) refuse("unknown .npy version {}", version);
  const size_t length_bytes = version == 1 ? 2 : 4;
  uint32_t length = 0;
  std::memcpy(&length, &content[length_at], length_bytes);
  if (length > max_header_bytes) refuse("its .npy header is over {} bytes", max_header_bytes);
  const size_t data_offset = length_at + length_bytes + length;
  if (content.size() < data_offset) refuse("truncated in its .npy header");

  TensorHeader header = read_dictionary(Literal(content.substr(data_offset - length, length)));
  header.data_offset = data_offset;
  const size_t needed = element_count(header.dims) * size_of(header.dtype);
  if (const size_t held = content.size() - data_offset; held != needed) {
    refuse("{}: holds {} bytes of data, but {} of shape ({}) needs {}",
           held < needed ? "truncated" : "too long", held, name_of(header.dtype),
           join(header.dims, ", "), needed);
  }
  return header;
}

std::string npy_content(DType dtype, const Dims& dims, std::span<const std::byte> values) {
  constexpr size_t alignment = 64;
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  size_of(dtype) == 1 ? '|' : '<', type_codes[std::to_underlying(dtype)],
                  join(dims, ", "), dims.size() == 1 ? "," : "");
  header.append(alignment - 1 - (magic.size() + 4 + header.size()) % alignment, ' ') += '\n';
  std::string content(magic);
  content += {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  content += header;
  return content.append(reinterpret_cast<const char*>(values.data()), values.size());
}

}  // namespace isadiff
