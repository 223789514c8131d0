#include "reports/export/program.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>
#include <utility>

#include "cases/describe.hpp"
#include "cases/image.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "reports/export/program_text.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

// Compilers are slow on long lists of numbers and quick on strings.
constexpr size_t most_numbers_listed = 4096;
constexpr int64_t max_data_bytes = 32 << 20;
constexpr size_t line_width = 92;

std::string element_text(DType dtype, const Bytes& image, size_t index) {
  if (size_of(dtype) != 2) return cpp_number(load(dtype, image.data(), index), dtype);
  uint16_t bits = 0;
  std::memcpy(&bits, &image[2 * index], 2);
  return fmt::format("{{{:#06x}}}", bits);
}

std::string vector_text(DType dtype, const Bytes& image) {
  const size_t size = size_of(dtype);
  const size_t count = image.size() / size;
  const std::string type = fmt::format("std::vector<{}>", cpp_type(dtype));
  if (count > 8 && std::equal(image.begin() + size, image.end(), image.begin())) {
    return fmt::format("{}({}, {}{})", type, count, size == 2 ? cpp_type(dtype) : "",
                       element_text(dtype, image, 0));
  }
  if (count > most_numbers_listed) {
    std::string text = fmt::format("unpack<{}>({},\n      \"", cpp_type(dtype), count);
    for (size_t at = 0; at < image.size(); ++at) {
      if (at > 0 && at % 1024 == 0) text += "\"\n      \"";
      text += fmt::format("\\{:o}", static_cast<int>(image[at]));
    }
    return text + "\")";
  }
  std::vector<std::string> lines(1);
  for (size_t index = 0; index < count; ++index) {
    const std::string element = element_text(dtype, image, index);
    if (lines.back().size() + element.size() > line_width) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : ", ") + element;
  }
  return fmt::format("{}{{{}{}}}", type, lines[0].size() > 40 ? "\n      " : "",
                     join(lines, ",\n      "));
}

std::string image_text(const Tensor& tensor, bool with_last_gap) {
  size_t size = image_size(tensor);
  if (with_last_gap && size > 0 && !tensor.layout.stride_padding.empty()) {
    const Geometry geometry(tensor.dims, tensor.layout);
    for (size_t dim = 0; dim < tensor.dims.size(); ++dim) {
      if (tensor.dims[dim] == 1) continue;
      size = std::max(size, tensor.dims[dim] * geometry.strides()[dim] * size_of(tensor.dtype));
    }
  }
  Bytes image(size);
  poison(tensor.dtype, image);
  if (size > 0) write_image(tensor, image.data());
  return vector_text(tensor.dtype, image);
}

std::string operands_text(const Case& c, const ProgramParts& parts) {
  std::string text;
  for (const Tensor& tensor : c.tensors) {
    if (c.in_place && tensor.name == "dst") continue;
    const bool written = is_output(tensor.name) || (c.in_place && tensor.name == "src");
    const Placement& place = tensor.placement;
    text += fmt::format("  // {}, layout {}\n", join(tensor.dims, " x "),
                        tag_of(tensor.layout, tensor.dims.size()));
    text += fmt::format(
        "  auto* {0} = place(\"{0}\", {1}, {2}{3});\n", tensor.name, written ? "output" : "input",
        image_text(tensor, parts.owns_last_gap),
        place == Placement{}
            ? ""
            : fmt::format(", {}, {}", place.at_start ? "near_start" : "near_end", place.offset));
  }
  return c.in_place ? text + "  auto* dst = src;\n" : text;
}

std::string checks_text(const Reproduction& reproducer, const ProgramParts& parts) {
  std::string text;
  for (const RightOutput& output : reproducer.outputs) {
    Tensor tensor = reproducer.c.tensor(output.name);
    text += fmt::format("  check(\"{0}\", {0}", output.name);
    for (const auto& [role, values] : {std::pair{"right", &output.value},
                                       {"lowest allowed", &output.low},
                                       {"highest allowed", &output.high}}) {
      if (values != &output.value && values->empty()) break;
      tensor.data = share(*values);
      text += fmt::format(",\n        /* {} */ {}", role, image_text(tensor, parts.owns_last_gap));
    }
    text += ");\n";
  }
  return text;
}

// A backslash at the end of a comment would swallow the next line.
std::string comment(std::string_view text) {
  std::string line = printable(text);
  line.erase(line.find_last_not_of("\\ /") + 1);
  return line.empty() ? "" : "// " + line + "\n";
}

void check_size(const Case& c) {
  int64_t bytes = 0;
  for (const Tensor& tensor : c.tensors) bytes += image_size(tensor);
  for (const Case& call : c.earlier) {
    for (const Tensor& tensor : call.tensors) bytes += image_size(tensor);
  }
  if (bytes > max_data_bytes) {
    refuse("its {} MiB of data are over a program's limit of {}; shrink it first", bytes >> 20,
           max_data_bytes >> 20);
  }
}

}  // namespace

std::string write_program(const Reproduction& reproducer, const ProgramParts& parts) {
  const Case& c = reproducer.c;
  check_size(c);
  std::string calls;
  std::string main = parts.set_up;
  for (size_t index = 0; index < c.earlier.size(); ++index) {
    const Case& call = c.earlier[index];
    const std::string statements = parts.call(call);
    calls += fmt::format("void earlier_call_{}() {{\n{}\n{}  release_buffers();\n}}\n\n", index,
                         operands_text(call, parts), statements);
    main += fmt::format("  earlier_call_{}();\n", index);
  }
  const std::string statements = parts.call(c);
  calls += fmt::format(
      "int main() {{\n{}  watch_accesses();\n\n{}\n{}\n{}  release_buffers();\n"
      "  std::puts(faults ? \"FAILED\" : \"PASSED\");\n  return faults ? 1 : 0;\n}}\n",
      main, operands_text(c, parts), statements, checks_text(reproducer, parts));

  std::string text =
      comment(fmt::format("{} {} {}", c.op->name, readable_types(c.types()), describe(c))) +
      comment(c.note) +
      comment(reproducer.tolerance.empty() ? "" : "Tolerance: " + reproducer.tolerance) + "//\n";
  for (const std::string& command : split(parts.commands, "\n")) text += "//   " + command + "\n";
  text += fmt::format("{}{}{}", program_text::includes, parts.includes, program_text::buffers);
  if (calls.contains("16>")) text += program_text::halves;
  if (calls.contains("unpack<")) text += program_text::unpack;
  return text + std::string(program_text::check) + parts.helpers + "\n" + calls;
}

std::string_view cpp_type(DType dtype) {
  constexpr std::array<std::string_view, 7> names{"float",   "double", "bf16",   "f16",
                                                  "int32_t", "int8_t", "uint8_t"};
  return names[std::to_underlying(dtype)];
}

std::string cpp_number(double value, DType dtype) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  if (is_integer(dtype)) return std::to_string(static_cast<int64_t>(value));
  std::string text = number_text(value, dtype);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return dtype == DType::f64 ? text : text + "f";
}

std::string cpp_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    const bool plain = std::isalnum(letter) || letter == '_' || letter == ':' || letter == '+';
    quoted += plain ? std::string(1, letter) : fmt::format("\\{:03o}", letter);
  }
  return quoted + "\"";
}

std::string cpp_list(const Dims& numbers) { return "{" + join(numbers, ", ") + "}"; }

}  // namespace isadiff
