#include <charconv>
#include <cmath>
#include <cstring>

#include "cases/case_file.hpp"
#include "cases/files.hpp"
#include "cases/input_error.hpp"
#include "cases/json_field.hpp"
#include "cases/ops.hpp"
#include "cases/tensor_file.hpp"
#include "cases/text.hpp"
#include "cases/validate.hpp"

namespace isadiff {
namespace {

using std::filesystem::path;

Dims read_sizes(const JsonField& list) {
  if (list.size() > max_rank) list.refuse(fmt::format("over the limit of {} dims", max_rank));
  Dims sizes;
  for (const JsonField& item : list.items()) sizes.push_back(item.integer(0, max_case_bytes));
  return sizes;
}

void read_params(const JsonField& params, Case& c) {
  std::vector<std::string_view> names;
  for (const ParamSpec& spec : c.op->params) names.push_back(spec.name);
  params.allow_only(names);
  for (size_t index = 0; index < names.size(); ++index) {
    const ParamSpec& spec = c.op->params[index];
    if (spec.optional && !params.find(spec.name)) {
      if (spec.list) c.params[index].assign(c.list_length(), spec.simplest);
      continue;
    }
    const JsonField field = params.at(spec.name);
    if (spec.list) {
      if (field.size() > max_rank) field.refuse(fmt::format("over {} entries", max_rank));
      c.params[index].clear();
      for (const JsonField& item : field.items()) c.params[index].push_back(item.number());
    } else if (spec.kind == ParamKind::choice) {
      c.set(spec.name, field.name_among(spec.name, spec.choices));
    } else {
      c.set(spec.name, field.number());
    }
  }
  validate_params(c);
}

PostOp read_post_op(const JsonField& field) {
  field.allow_only({"function", "alpha", "beta"});
  PostOp post_op{
      static_cast<Function>(field.at("function").name_among("function", function_names))};
  if (post_op.function == Function::sum) post_op.alpha = 1;
  if (const auto alpha = field.find("alpha")) post_op.alpha = alpha->number();
  if (const auto beta = field.find("beta")) post_op.beta = beta->number();
  return post_op;
}

void append_value(const JsonField& field, DType dtype, Bytes& bytes) {
  const DTypeInfo& type = info(dtype);
  bytes.resize(bytes.size() + type.size);
  std::byte* element = &bytes[bytes.size() - type.size];
  if (const std::string text = field.is_text() ? field.text() : ""; text.starts_with("bits:")) {
    uint64_t bits = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 5 + 2 * type.size ||
        std::from_chars(text.data() + 5, end, bits, 16).ptr != end) {
      field.refuse(fmt::format("expected {} hex digits after 'bits:'", 2 * type.size));
    }
    std::memcpy(element, &bits, type.size);
    return;
  }
  const double value =
      is_integer(dtype) ? field.integer(type.lowest, type.highest) : field.number();
  if (std::isfinite(value) && std::isinf(round_to(dtype, value))) {
    field.refuse(fmt::format("{} does not fit {}", value, type.name));
  }
  store(dtype, std::span(&value, 1), element);
}

// Lists may be nested, as NumPy prints them.
void append_values(const JsonField& list, DType dtype, Bytes& bytes) {
  for (size_t index = 0; index < list.size(); ++index) {
    const JsonField item = list[index];
    (item.is_array() ? append_values : append_value)(item, dtype, bytes);
  }
}

Fill read_fill(const JsonField& field) {
  field.allow_only({"kind", "low", "high", "step", "seed", "specials", "checksum"});
  Fill fill{.kind = static_cast<FillKind>(field.at("kind").name_among("fill", fill_names)),
            .low = field.at("low").number(),
            .high = field.at("high").number()};
  if (const auto step = field.find("step")) fill.step = step->number();
  if (const auto seed = field.find("seed")) fill.seed = seed->integer(0, UINT32_MAX);
  if (const auto specials = field.find("specials")) {
    for (const JsonField& item : specials->items()) fill.specials.push_back(item.number());
  }
  return fill;
}

Values read_data_file(const std::string& name, const Tensor& tensor, const path& folder) {
  TensorFile file(file_inside(folder, name));
  if (file.dtype() != tensor.dtype || file.dims() != tensor.dims) {
    refuse("{} holds {} {}, but the tensor is {} {}", name, name_of(file.dtype()),
           join(file.dims(), "x"), name_of(tensor.dtype), join(tensor.dims, "x"));
  }
  if (tensor.count() > max_case_bytes / static_cast<int64_t>(size_of(tensor.dtype))) {
    refuse("{} is over {} GiB", name, max_case_bytes >> 30);
  }
  return share(file.read_all());
}

Data read_data(const JsonField& field, const Tensor& tensor, const path& folder) {
  const auto values = field.find("values");
  const auto fill = field.find("fill");
  const auto file = field.find("file");
  if (values.has_value() + fill.has_value() + file.has_value() > 1) {
    field.refuse("give only one of values, fill and file");
  }
  if (file) {
    const std::string name = file->text();
    return within(file->path(), [&] { return read_data_file(name, tensor, folder); });
  }
  if (fill) return read_fill(*fill);
  if (!values) return {};
  Bytes bytes;
  append_values(*values, tensor.dtype, bytes);
  return share(std::move(bytes));
}

// Its name and type are set already.
void read_tensor(const JsonField& field, const OperandSpec& spec, const path& folder,
                 Tensor& tensor) {
  field.allow_only({"type", "dims", "layout", "stride_padding", "strides", "guard", "offset",
                    "values", "fill", "file"});
  const auto dims = field.find("dims");
  tensor.dims = dims ? read_sizes(*dims) : spec.dims;
  if (const auto tag = field.find("layout")) {
    const std::string text = tag->text();
    tensor.layout = within(tag->path(), [&] { return parse_layout(text, tensor.dims.size()); });
  }
  if (const auto padding = field.find("stride_padding")) {
    tensor.layout.stride_padding = read_sizes(*padding);
  }
  if (const auto strides = field.find("strides")) {
    if (field.find("layout") || field.find("stride_padding")) {
      field.refuse("give either strides, or a layout with stride_padding");
    }
    const Dims sizes = read_sizes(*strides);
    tensor.layout =
        within(strides->path(), [&] { return layout_from_strides(tensor.dims, sizes); });
  }
  tensor.layout.normalize();
  if (const auto guard = field.find("guard")) {
    constexpr std::array<std::string_view, 2> sides{"end", "start"};
    tensor.placement.at_start = guard->name_among("side", sides) == 1;
  }
  if (const auto offset = field.find("offset")) {
    tensor.placement.offset = offset->integer(0, max_placement_offset);
  }
  tensor.data = read_data(field, tensor, folder);
}

void read_tensors(const JsonField& tensors, const path& folder, Case& c) {
  const auto members = tensors.members();
  for (const auto& [name, field] : members) {
    const std::string type = field.at("type").text();
    c.tensors.push_back(
        {.name = name, .dtype = within(field.path() + ".type", [&] { return parse_dtype(type); })});
  }
  const std::vector<OperandSpec> specs = c.operand_specs();
  std::vector<std::string_view> names;
  for (const OperandSpec& spec : specs) names.push_back(spec.name);
  tensors.allow_only(names);
  for (const auto& [name, field] : members) {
    read_tensor(field, *find_spec(specs, name), folder, c.tensor(name));
  }
}

void verify_checksums(const JsonField& tensors, const Case& c) {
  for (const auto& [name, field] : tensors.members()) {
    const auto fill = field.find("fill");
    const auto saved = fill ? fill->find("checksum") : std::nullopt;
    if (saved &&
        lowercase(saved->text()) != fmt::format("{:016x}", checksum(*values_of(c.tensor(name))))) {
      saved->refuse("the fill gives other data; if you edited the case, delete the checksum");
    }
  }
}

Case read_call(const JsonField& root, const path& folder) {
  root.allow_only({"format", "note", "op", "params", "post_ops", "tensors", "in_place", "threads",
                   "implementation", "implementation_index", "earlier"});
  const std::string op = root.at("op").text();
  Case c(within("op", [&]() -> const Op& { return find_op(op); }));
  read_params(root.at("params"), c);
  if (const auto post_ops = root.find("post_ops")) {
    if (post_ops->size() > max_post_ops) post_ops->refuse(fmt::format("over {}", max_post_ops));
    for (const JsonField& item : post_ops->items()) c.post_ops.push_back(read_post_op(item));
  }
  read_tensors(root.at("tensors"), folder, c);
  if (const auto note = root.find("note")) c.note = note->text();
  if (const auto in_place = root.find("in_place")) c.in_place = in_place->boolean();
  if (const auto threads = root.find("threads")) c.threads = threads->integer(1, max_threads);
  if (const auto name = root.find("implementation")) c.implementation = name->text();
  if (const auto index = root.find("implementation_index")) {
    c.implementation_index = index->integer(0, INT32_MAX);
  }
  if (const auto earlier = root.find("earlier")) {
    for (const JsonField& item : earlier->items()) c.earlier.push_back(read_call(item, folder));
  }
  validate(c);
  verify_checksums(root.at("tensors"), c);
  return c;
}

}  // namespace

Case case_from_json(std::string_view text, const std::filesystem::path& folder) {
  return case_from_json(JsonField::parse(text), folder);
}

Case case_from_json(const JsonField& root, const std::filesystem::path& directory) {
  const JsonField format = root.at("format");
  if (format.integer(1, INT32_MAX) > case_format) {
    format.refuse(fmt::format("from a newer isadiff; this one reads format {}", case_format));
  }
  return read_call(root, directory);
}

Case load_case(const std::filesystem::path& path) {
  const std::string text = read_file(path, max_json_bytes);
  return within(path.string(), [&] { return case_from_json(text, path.parent_path()); });
}

}  // namespace isadiff
