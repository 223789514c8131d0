#include "cases/import/verbose.hpp"

#include <algorithm>
#include <cctype>

#include "cases/import/drivers.hpp"
#include "cases/text.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {
namespace {

enum Column {
  engine_at,
  primitive_at,
  implementation_at,
  pass_at,
  tensors_at,
  attributes_at,
  auxiliary_at,
  shape_at,
  column_count
};

constexpr std::array<std::pair<std::string_view, std::string_view>, 10> operand_names{{
    {"src src_layer data", "src"},
    {"wei wei_layer", "weights"},
    {"bia bias", "bias"},
    {"dst dst_layer", "dst"},
    {"src_iter", "src_state"},
    {"wei_iter", "weights_state"},
    {"dst_iter", "dst_state"},
    {"scale", "scale"},
    {"shift", "shift"},
    {"ws stats", ""},  // Training's extra outputs, which do not change dst.
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> old_attribute_names{{
    {"oscale", "attr-oscale"},
    {"scales", "attr-scales"},
    {"zero_points", "attr-zero-points"},
    {"post_ops", "attr-post-ops"},
    {"scratchpad_mode", "attr-scratchpad"},
    {"attr-fpmath_mode", "attr-fpmath"},
    {"attr-acc", "attr-acc-mode"},
}};

struct LoggedTensor {
  std::string_view name, type, properties, kind, tag, strides, flags;
  bool before_3_2 = false;  // Then it has no strides, and cannot say that any layout would do.
};

// name:type:properties:kind:tag:strides:flags, or before 3.6 name_type:properties:...
LoggedTensor split_tensor(std::string_view text) {
  std::vector<std::string_view> parts = fields_of(text, ':');
  if (parts.size() > 1 && parts[1].find_first_not_of("apo0") == std::string_view::npos) {
    const std::string_view both = parts[0];
    const size_t join = std::min({both.find("_f8_"), both.find("_f4_"), both.rfind('_')});
    parts[0] = both.substr(join + 1);
    parts.insert(parts.begin(), both.substr(0, join));
  }
  if (parts.size() < 6) malformed("cannot read the tensor '{:.60}'", text);
  const bool old = parts.size() == 6 || parts[5].starts_with('f');
  return {parts[0],           parts[1], parts[2], parts[3], parts[4], old ? "" : parts[5],
          parts[old ? 5 : 6], old};
}

void add_tensor(const LoggedTensor& tensor, Problem& problem) {
  if (tensor.type == "undef") return;
  const auto known = std::ranges::find_if(
      operand_names, [&](const auto& row) { return is_among(tensor.name, row.first); });
  if (known == operand_names.end()) refuse("has the tensor {:.40}", tensor.name);
  if (known->second.empty()) return;

  const size_t mask = tensor.flags.find("_mask");
  if (mask != std::string_view::npos) problem.settings["bia_mask"] = tensor.flags.substr(mask + 5);
  // Only the library itself lays weights out with compensation, or packed for an rnn.
  const bool is_weights = known->second.starts_with("weights");
  const bool opaque = !is_among(tensor.flags.substr(0, mask), "f0") || tensor.kind != "blocked";
  const bool blocked = tensor.tag.find_first_of("0123456789") != std::string_view::npos;
  const bool any = tensor.properties.contains('a') || tensor.kind == "any" ||
                   (is_weights && (opaque || (blocked && tensor.before_3_2)));
  if (tensor.kind == "sparse") refuse("has a sparse tensor");
  if (opaque && !any) refuse("has a tensor in a layout that only oneDNN can read");
  problem.operands[std::string(known->second)] = {std::string(tensor.type),
                                                  std::string(any ? "any" : tensor.tag),
                                                  std::string(any ? "" : tensor.strides)};
}

// Words are name:value, with spaces or semicolons between them, but not within quotes.
void add_settings(std::string_view text, bool are_attributes, Settings& settings) {
  while (!text.empty()) {
    size_t end = 0;
    for (bool quoted = false;
         end < text.size() && (quoted || (text[end] != ' ' && text[end] != ';')); ++end) {
      quoted ^= text[end] == '\'';
    }
    const std::string_view word = text.substr(0, end);
    text.remove_prefix(std::min(end + 1, text.size()));
    std::string name(word.substr(0, word.find(':')));
    std::string value(name.size() < word.size() ? word.substr(name.size() + 1) : word);
    if (name == "zero_points") std::ranges::replace(value, '_', '+');
    for (const auto& [old_name, new_name] : old_attribute_names) {
      if (name == old_name) name = new_name;
    }
    if (are_attributes && !name.starts_with("attr") && name != "rnn_data_qparams")
      name.insert(0, "attr-");
    if (!value.empty()) settings[name] = value;
  }
}

// Until 3.0 hardswish had no parameters, and its lines show zeros or nothing.
void restore_hardswish(Settings& settings) {
  constexpr std::string_view name = "eltwise_hardswish";
  if (const auto alg = settings.find("alg");
      alg != settings.end() && alg->second == name && settings["alpha"] == "0") {
    settings["alpha"] = "0.16666667";
    settings["beta"] = "0.5";
  }
  const auto post_ops = settings.find("attr-post-ops");
  if (post_ops == settings.end()) return;
  std::string& chain = post_ops->second;
  for (size_t at = chain.find(name); at != std::string_view::npos; at = chain.find(name, at + 1)) {
    if (chain[at + name.size()] != ':') chain.insert(at + name.size(), ":0.16666667:0.5");
  }
}

}  // namespace

std::optional<std::string_view> after_verbose_marker(std::string_view line) {
  constexpr std::string_view marker = "_verbose,";
  const size_t at = line.find(marker);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view before = line.substr(0, at);
  if (!before.ends_with("dnn") && !before.ends_with("dnnl")) return std::nullopt;
  return line.substr(at + marker.size());
}

std::optional<VerboseLine> split_verbose_line(std::string_view after_marker) {
  std::string_view rest = after_marker;
  std::string_view event;
  const auto is_digit = [&](size_t at) {
    return at < event.size() && event[at] >= '0' && event[at] <= '9';
  };
  // A format version, a timestamp and the component come first, each in some versions.
  do {
    event = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(event.size() + 1, rest.size()));
  } while (is_digit(0) || (event.starts_with('v') && is_digit(1)) || event == "primitive");
  const bool executed = event == "exec";
  if (!executed && event != "create" && !event.starts_with("create:cache_") &&
      !event.ends_with("_cache_hit")) {
    return std::nullopt;
  }
  if (event.starts_with("create_nested")) return std::nullopt;
  // A line that was cut short keeps too few fields, so that no part of a shape passes for a shape.
  return VerboseLine{executed, rest.substr(0, rest.rfind(','))};
}

Problem parse_verbose_fields(std::string_view fields) {
  const std::string text = lowercase(fields);
  const std::vector<std::string_view> field = fields_of(text, ',');
  if (field.size() != column_count) malformed("the verbose line is cut short or run into another");
  const auto driver = std::ranges::find_if(
      drivers(), [&](const Driver& row) { return is_among(field[primitive_at], row.primitives); });
  if (driver == drivers().end()) refuse("{:.40} is not an op of isadiff", field[primitive_at]);
  if (field[pass_at].starts_with("backward")) refuse("is a backward pass");

  Problem problem{.driver = &*driver,
                  .shape = std::string(field[shape_at]),
                  .primitive = std::string(field[primitive_at])};
  add_settings(field[attributes_at], true, problem.settings);
  add_settings(field[auxiliary_at], false, problem.settings);
  bool before_3_2 = false;
  for (const std::string& word : split(field[tensors_at], " ")) {
    const LoggedTensor tensor = split_tensor(word);
    before_3_2 = tensor.before_3_2;
    add_tensor(tensor, problem);
  }
  if (before_3_2) restore_hardswish(problem.settings);
  if (problem.operands.size() == 1 && driver->logs_one_tensor) {
    const Operand only = problem.operands.begin()->second;
    problem.operands = {{"src", only}, {"dst", only}};
  }
  return problem;
}

}  // namespace isadiff::dnnl
