#include "cases/import/attributes.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "cases/import/descriptor.hpp"
#include "cases/import/functions.hpp"
#include "cases/import/tags.hpp"
#include "cases/validate.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

using Fields = std::vector<std::string_view>;

bool starts_with_digit(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0]));
}

// Entries are chained with '+', or in old versions with ';' inside quotes.
std::vector<Fields> entries_of(std::string_view text) {
  std::vector<Fields> entries;
  size_t begin = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : ';';
    const bool is_exponent = letter == '+' && starts_with_digit(text.substr(at + 1));
    if (!std::string_view("+;'\"").contains(letter) || is_exponent) continue;
    if (at > begin) entries.push_back(fields_of(text.substr(begin, at - begin), ':'));
    if (entries.size() > max_post_ops) refuse("has over {} entries in an attribute", max_post_ops);
    begin = at + 1;
  }
  return entries;
}

uint32_t quantization_mask(const Problem& problem, const Case& c, std::string_view parent,
                           std::string_view text) {
  if (const auto own = problem.driver->quantization_mask) return own(problem, c, parent, text);
  if (parent == "weights") refuse("{} has no weights to quantize", c.op->name);
  return parse_mask(text, 1);
}

// After the mask come a value, a type, groups and a mode, each if the version prints it.
Tensor& add_quantization(Case& c, const std::string& parent, std::string_view suffix, uint32_t mask,
                         std::span<const std::string_view> details) {
  DType dtype = suffix == "_scales" ? DType::f32 : DType::s32;
  std::optional<double> value;
  Dims groups;
  for (std::string_view detail : details) {
    if (detail.ends_with('*')) detail.remove_suffix(1);  // It is passed at run time.
    if (detail.empty() || detail == "host_scalar") continue;
    if (is_type_name(detail)) {
      dtype = parse_type(detail);
    } else if (!starts_with_digit(detail.substr(detail[0] == '-' || detail[0] == '.'))) {
      refuse("has the quantization mode {:.40}", detail);
    } else if (detail.contains('x')) {
      groups = parse_sizes(detail);
    } else {
      value = parse_real(detail);
    }
  }
  if (!c.find(parent)) refuse("{} has no {} to quantize", c.op->name, parent);
  Tensor& added =
      add_side_operand(c, parent + std::string(suffix), dtype, c.tensor(parent).dims, mask, groups);
  if (value && mask == 0) {
    if (is_integer(dtype) && round_to(dtype, *value) != *value) {
      malformed("the zero point {} is no {}", *value, name_of(dtype));
    }
    added.data = make_values(dtype, std::array{*value});
  }
  return added;
}

void add_quantizations(const Problem& problem, std::string_view setting, std::string_view suffix,
                       Case& c) {
  for (const Fields& entry : entries_of(problem.setting(setting))) {
    if (entry.size() < 2) malformed("{}: '{:.40}' lacks a mask", setting, entry[0]);
    if (!is_among(entry[0], "src src0 wei dst")) refuse("has {} for {:.40}", setting, entry[0]);
    const std::string parent(entry[0] == "wei" ? "weights" : entry[0].substr(0, 3));
    add_quantization(c, parent, suffix, quantization_mask(problem, c, parent, entry[1]),
                     std::span(entry).subspan(2));
  }
}

// Before version 3, one scale multiplied the result. Its mask counts the dims of dst.
void add_output_scale(const Problem& problem, Case& c) {
  const Fields entry = fields_of(problem.setting("attr-oscale"), ':');
  if (entry[0].empty() || entry[0] == "none") return;
  const std::string parent = c.find("weights") ? "weights" : "src";
  uint32_t mask = quantization_mask(problem, c, "dst", entry[0]);
  if (parent == "weights" && mask != 0) {
    if (mask != quantization_mask(problem, c, "dst", "per_oc"))
      refuse("has an output scale by mask {:.40}", entry[0]);
    mask = quantization_mask(problem, c, parent, "per_oc");
  }
  add_quantization(c, parent, "_scales", mask, std::span(entry).subspan(1));
  if (c.find("bias"))
    add_remark(c, "The output scale was also applied to the bias: scale its data.");
}

void add_binary_operand(const Problem& problem, const Fields& entry, Case& c) {
  if (entry.size() < 2) malformed("the post-op '{:.40}' lacks a type", entry[0]);
  const Dims dims = c.tensor("dst").dims;
  const bool last = problem.driver->binary_oc_is_last && entry.size() > 2 && entry[2] == "per_oc";
  const uint32_t mask = entry.size() > 2 ? parse_mask(entry[2], last ? dims.size() - 1 : 1) : 0;
  Tensor& operand = add_side_operand(c, post_operand_name(c.post_ops.size() - 1),
                                     parse_type(entry[1]), dims, mask);
  if (std::ranges::count_if(operand.dims, [](int64_t size) { return size > 1; }) < 2) return;
  const Operand written{.tag = std::string(entry.size() > 3 ? entry[3] : "any"),
                        .strides = std::string(entry.size() > 4 ? entry[4] : "")};
  operand.layout = layout_of(written, operand.dims);
}

void add_post_op(const Problem& problem, const Fields& entry, Case& c) {
  const auto number = [&](size_t index, double otherwise) {
    return index < entry.size() ? parse_real(entry[index]) : otherwise;
  };
  const Function function = parse_function(entry[0], 0, 0).function;
  if (is_binary(function)) {
    c.post_ops.push_back({function});
    return add_binary_operand(problem, entry, c);
  }
  c.post_ops.push_back(
      parse_function(entry[0], number(1, function == Function::sum), number(2, 0)));
  if (function != Function::sum) {
    if (number(3, 1) != 1) refuse("has an eltwise post-op with a scale");
  } else if (entry.size() > 3 && entry[3] != "undef" &&
             entry[3] != name_of(c.tensor("dst").dtype)) {
    refuse("has a sum post-op that reads dst as another type");
  }
}

}  // namespace

uint32_t parse_mask(std::string_view text, size_t channel) {
  constexpr std::array<std::pair<std::string_view, uint32_t>, 6> policies{{
      {"common host_scalar none", 0},
      {"per_dim_0", 1},
      {"per_dim_01", 3},
      {"per_dim_2", 4},
      {"per_dim_3", 8},
      {"per_tensor", all_dims},
  }};
  if (starts_with_digit(text)) return well_formed([&] { return parse_integer(text, 0, all_dims); });
  if (text == "per_oc" || text == "per_dim_1") return 1U << channel;
  if (text == "per_ocic") return channel > 0 ? 3U << (channel - 1) : 3;
  for (const auto& [names, mask] : policies) {
    if (is_among(text, names)) return mask;
  }
  refuse("has the policy {:.40}", text);
}

void add_attributes(const Problem& problem, Case& c) {
  add_output_scale(problem, c);
  add_quantizations(problem, "attr-scales", "_scales", c);
  add_quantizations(problem, "attr-zero-points", "_zero_points", c);
  for (const Fields& entry : entries_of(problem.setting("attr-post-ops"))) {
    add_post_op(problem, entry, c);
  }
}

Tensor& add_side_operand(Case& c, const std::string& name, DType dtype, Dims parent, uint32_t mask,
                         const Dims& groups) {
  const std::vector<OperandSpec> specs = c.operand_specs();
  const OperandSpec* spec = find_spec(specs, name);
  if (!spec) refuse("{} of type {} has {}", c.op->name, c.types(), name);
  if (c.find(name)) refuse("has {} twice", name);
  if (groups.size() > parent.size()) malformed("{} has more groups than dims", name);
  for (size_t dim = 0; dim < parent.size(); ++dim) {
    const size_t from_end = parent.size() - dim;
    const int64_t group = from_end <= groups.size() ? groups[groups.size() - from_end] : 1;
    const bool varies = mask >> dim & 1;
    if (varies && (group == 0 || parent[dim] % group != 0)) refuse("has {} in uneven groups", name);
    parent[dim] = varies ? parent[dim] / group : 1;
    if (parent[dim] != 1 && parent[dim] != spec->dims[dim] && !(spec->grouped_dims >> dim & 1)) {
      refuse("{} of type {} has {} {}along dim {}", c.op->name, c.types(), name,
             group > 1 ? "in groups " : "", dim);
    }
  }
  return c.tensors.emplace_back(Tensor{.name = name, .dtype = dtype, .dims = std::move(parent)});
}

}  // namespace isadiff::dnnl
