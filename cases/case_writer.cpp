// Writes JSON by hand, as a library would put every value of a tensor on a line of its own.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <ranges>
#include <utility>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/files.hpp"
#include "cases/input_error.hpp"
#include "cases/json_field.hpp"
#include "cases/npy.hpp"
#include "cases/text.hpp"

namespace isadiff {
namespace {

// A fill of at most this many elements is saved as values, which people can read and edit.
constexpr int64_t most_values_spelled_out = 256;

// Explicit values beyond this many go into a .npy file, if there is a folder for one.
constexpr int64_t most_values_in_json = 4096;

using DataFolder = std::optional<std::filesystem::path>;
using Parts = std::vector<std::string>;

std::string short_hash(std::string_view content) {
  return fmt::format("{:08x}", checksum(std::as_bytes(std::span(content))) >> 32);
}

std::string member(std::string_view key, std::string_view value) {
  return fmt::format("\"{}\": {}", key, value);
}

std::string on_one_line(const Parts& parts, std::string_view brackets) {
  return brackets[0] + join(parts, ", ") + brackets[1];
}

std::string on_own_lines(const Parts& parts, std::string_view brackets) {
  std::string text(1, brackets[0]);
  for (const char letter : "\n" + join(parts, ",\n")) {
    text += letter;
    if (letter == '\n') text += "  ";
  }
  return text + "\n" + brackets[1];
}

std::string number(double value, DType dtype = DType::f64) {
  const std::string text = number_text(value, dtype);
  if (text == "-0") return "-0.0";  // Parsers read -0 as the integer 0.
  return std::isfinite(value) ? text : json_string(text);
}

std::string element(DType dtype, const Bytes& bytes, int64_t index) {
  const size_t size = size_of(dtype);
  const double value = load(dtype, bytes.data(), index);
  if (!std::isnan(value)) return number(value, dtype);
  const Values plain_nan = make_values(dtype, std::array{std::nan("")});
  if (std::memcmp(plain_nan->data(), &bytes[index * size], size) == 0) return "\"nan\"";
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[index * size], size);
  return fmt::format("\"bits:{:0{}x}\"", bits, 2 * size);
}

std::string values_json(const Tensor& tensor) {
  constexpr int64_t widest_row = 16;
  const Values values = values_of(tensor);
  const auto inner =
      std::find_if(tensor.dims.rbegin(), tensor.dims.rend(), [](int64_t size) { return size > 1; });
  const int64_t width = inner == tensor.dims.rend() ? 1 : std::min(*inner, widest_row);
  Parts rows;
  for (int64_t index = 0; index < tensor.count(); ++index) {
    const std::string text = element(tensor.dtype, *values, index);
    if (index % width == 0) {
      rows.push_back(text);
    } else {
      rows.back() += ", " + text;
    }
  }
  return rows.size() > 1 ? on_own_lines(rows, "[]") : on_one_line(rows, "[]");
}

std::string fill_json(const Tensor& tensor, const Fill& fill) {
  Parts parts{member("kind", json_string(fill_names[std::to_underlying(fill.kind)])),
              member("low", number(fill.low)), member("high", number(fill.high))};
  if (fill.step != 1) parts.push_back(member("step", number(fill.step)));
  parts.push_back(member("seed", std::to_string(fill.seed)));
  Parts specials;
  for (const double special : fill.specials) specials.push_back(number(special));
  if (!specials.empty()) parts.push_back(member("specials", on_one_line(specials, "[]")));
  parts.push_back(member("checksum", fmt::format("\"{:016x}\"", checksum(*values_of(tensor)))));
  return on_one_line(parts, "{}");
}

std::string data_json(const Tensor& tensor, const DataFolder& folder) {
  const Fill* fill = std::get_if<Fill>(&tensor.data);
  if (fill && tensor.count() > most_values_spelled_out)
    return member("fill", fill_json(tensor, *fill));
  if (!folder || tensor.count() <= most_values_in_json)
    return member("values", values_json(tensor));
  const std::string content = npy_content(tensor.dtype, tensor.dims, *values_of(tensor));
  const std::filesystem::path file =
      create_file(*folder / fmt::format("{}-{}.npy", tensor.name, short_hash(content)), content);
  return member("file", json_string(file.filename().string()));
}

std::string tensor_json(const Tensor& tensor, const DataFolder& folder) {
  const Layout& layout = tensor.layout;
  Parts parts{member("type", json_string(name_of(tensor.dtype))),
              member("dims", "[" + join(tensor.dims, ", ") + "]"),
              member("layout", json_string(tag_of(layout, tensor.dims.size())))};
  if (!layout.stride_padding.empty()) {
    parts.push_back(member("stride_padding", "[" + join(layout.stride_padding, ", ") + "]"));
  }
  if (tensor.placement.at_start) parts.push_back(member("guard", "\"start\""));
  if (tensor.placement.offset != 0) {
    parts.push_back(member("offset", std::to_string(tensor.placement.offset)));
  }
  if (!tensor.has_data()) return on_one_line(parts, "{}");
  return on_own_lines({join(parts, ", "), data_json(tensor, folder)}, "{}");
}

std::string params_json(const Case& c) {
  Parts parts;
  for (const auto& [spec, numbers] : std::views::zip(c.op->params, c.params)) {
    Parts values;
    for (const double value : numbers) {
      const DType dtype = spec.kind == ParamKind::real ? DType::f32 : DType::f64;
      values.push_back(spec.kind == ParamKind::choice ? json_string(c.choice(spec.name))
                                                      : number(value, dtype));
    }
    parts.push_back(member(spec.name, spec.list ? on_one_line(values, "[]") : values[0]));
  }
  return on_one_line(parts, "{}");
}

std::string post_op_json(const PostOp& post_op) {
  Parts parts{member("function", json_string(name_of(post_op.function)))};
  if (post_op.alpha != 0 || post_op.function == Function::sum) {
    parts.push_back(member("alpha", number(post_op.alpha, DType::f32)));
  }
  if (post_op.beta != 0) parts.push_back(member("beta", number(post_op.beta, DType::f32)));
  return on_one_line(parts, "{}");
}

std::string call_json(const Case& c, const DataFolder& folder, Parts parts) {
  if (!c.note.empty()) parts.push_back(member("note", json_string(c.note)));
  parts.push_back(member("op", json_string(c.op->name)));
  parts.push_back(member("params", params_json(c)));
  Parts post_ops;
  for (const PostOp& post_op : c.post_ops) post_ops.push_back(post_op_json(post_op));
  if (!post_ops.empty()) parts.push_back(member("post_ops", on_one_line(post_ops, "[]")));
  if (c.in_place) parts.push_back(member("in_place", "true"));
  if (c.threads != 1) parts.push_back(member("threads", std::to_string(c.threads)));
  if (!c.implementation.empty()) {
    parts.push_back(member("implementation", json_string(c.implementation)));
  }
  if (c.implementation_index != 0) {
    parts.push_back(member("implementation_index", std::to_string(c.implementation_index)));
  }
  Parts tensors;
  for (const Tensor& tensor : c.tensors)
    tensors.push_back(member(tensor.name, tensor_json(tensor, folder)));
  parts.push_back(member("tensors", on_own_lines(tensors, "{}")));
  Parts earlier;
  for (const Case& call : c.earlier) earlier.push_back(call_json(call, folder, {}));
  if (!earlier.empty()) parts.push_back(member("earlier", on_own_lines(earlier, "[]")));
  return on_own_lines(parts, "{}");
}

std::string file_json(const Case& c, const DataFolder& folder) {
  return call_json(c, folder, {member("format", std::to_string(case_format))}) + "\n";
}

}  // namespace

std::string case_to_json(const Case& c) { return file_json(c, std::nullopt); }

std::string format_case_line(const Case& c) {
  std::string text;
  for (const std::string& line : split(case_to_json(c), "\n")) {
    if (text.ends_with(',')) text += ' ';
    text += line.substr(line.find_first_not_of(' '));
  }
  return text;
}

std::filesystem::path save_case(const Case& c, const std::filesystem::path& folder,
                                std::string_view prefix) {
  const std::string json = file_json(c, folder);
  return create_file(folder / fmt::format("{}{}-{}.json", prefix, c.op->name, short_hash(json)),
                     json);
}

}  // namespace isadiff
