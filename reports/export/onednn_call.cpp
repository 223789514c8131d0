#include "reports/export/onednn_call.hpp"

#include <algorithm>

#include "cases/import/drivers.hpp"
#include "cases/import/functions.hpp"
#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "reports/export/onednn_names.hpp"
#include "reports/export/operand_shapes.hpp"
#include "reports/export/program.hpp"

namespace isadiff::exporting {
namespace {

std::string descriptor_text(const Tensor& tensor) {
  const std::string dims = cpp_list(tensor.dims);
  const std::string strides = cpp_list(Geometry(tensor.dims, tensor.layout).strides());
  if (tensor.layout.blocks.empty()) {
    return fmt::format("memory::desc({}, type::{}, dims{})", dims, name_of(tensor.dtype), strides);
  }
  const std::string tag = tag_of(tensor.layout, tensor.dims.size());
  return fmt::format("blocked({}, type::{}, \"{}\", {})", dims, name_of(tensor.dtype),
                     tag.substr(tensor.dims.size()), strides);
}

// Breaks the line after a comma when it grows long.
std::string wrapped(const std::vector<std::string>& items) {
  constexpr size_t width = 90;
  std::vector<std::string> lines(1);
  for (const std::string& item : items) {
    if (lines.back().size() + item.size() > width && !lines.back().empty()) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : ", ") + item;
  }
  return "\n      " + join(lines, ",\n      ");
}

}  // namespace

OnednnCall::OnednnCall(const Case& c) : c(c) {
  add("const engine cpu(engine::kind::cpu, 0)");
  add("primitive_attr attr");
  add("attr.set_scratchpad_mode(scratchpad_mode::user)");
}

void OnednnCall::add(std::string_view statement) { text_ += fmt::format("  {};\n", statement); }

std::string OnednnCall::bind(std::string_view arg, std::string_view name, std::string_view change) {
  return c.find(name) ? bind(arg, c.tensor(name), change) : "memory::desc()";
}

std::string OnednnCall::bind(std::string_view arg, const Tensor& tensor, std::string_view change) {
  add(fmt::format("const auto {}_md = {}{}", tensor.name, descriptor_text(tensor), change));
  arguments_.push_back(fmt::format("{{DNNL_ARG_{0}, {1}_md, {1}{2}}}", arg, tensor.name,
                                   tensor.layout.any ? ", true" : ""));
  return tensor.layout.any ? fmt::format("any({}_md)", tensor.name) : tensor.name + "_md";
}

std::string OnednnCall::bind_vector(std::string_view arg, std::string_view name) {
  const Tensor* tensor = c.find(name);
  if (!tensor) return "memory::desc()";
  if (!Geometry(tensor->dims, tensor->layout).is_row_major())
    refuse("oneDNN needs {} to be dense", name);
  return bind(arg, Tensor{.name = tensor->name, .dtype = tensor->dtype, .dims = {tensor->count()}});
}

void OnednnCall::add_post_ops() {
  if (c.post_ops.empty()) return;
  add("post_ops chain");
  for (size_t position = 0; position < c.post_ops.size(); ++position) {
    const auto& [function, alpha, beta] = c.post_ops[position];
    const std::string_view word = dnnl::function_word(function);
    if (function == Function::sum) {
      if (round_to(DType::s32, beta) != beta) refuse("oneDNN needs a whole zero point in a sum");
      add(fmt::format("chain.append_sum({}, {})", cpp_number(alpha, DType::f32),
                      cpp_number(beta, DType::s32)));
    } else if (is_eltwise(function)) {
      add(fmt::format("chain.append_eltwise(algorithm::eltwise_{}, {}, {})", word,
                      cpp_number(function == Function::relu ? 0 : alpha, DType::f32),
                      cpp_number(beta, DType::f32)));
    } else {
      const std::string arg = fmt::format("ATTR_MULTIPLE_POST_OP({}) | DNNL_ARG_SRC_1", position);
      add(fmt::format("chain.append_binary(algorithm::binary_{}, {})", word,
                      bind(arg, post_operand_name(position))));
    }
  }
  add("attr.set_post_ops(chain)");
}

void OnednnCall::add_quantization(const std::string& parent, std::string_view arg,
                                  int channel_mask) {
  for (const auto& [kind, flag] : {std::pair{"scales", "SCALES"}, {"zero_points", "ZERO_POINTS"}}) {
    const Tensor* side = c.find(parent + "_" + kind);
    if (!side) continue;
    const int mask = channel_mask != 0 && mask_of(*side) != 0 ? channel_mask : mask_of(*side);
    const Dims groups = groups_of(*side, c.tensor(parent));
    add(fmt::format("attr.set_{}{}(DNNL_ARG_{}, {}{})", kind, groups.empty() ? "_mask" : "", arg,
                    mask, groups.empty() ? "" : ", " + cpp_list(groups)));
    bind_vector(fmt::format("ATTR_{} | DNNL_ARG_{}", flag, arg), side->name);
  }
}

void OnednnCall::add_attributes(int channel_mask) {
  add_post_ops();
  add_quantization("src", "SRC", 0);
  add_quantization("weights", "WEIGHTS", channel_mask);
  add_quantization("dst", "DST", 0);
}

std::string OnednnCall::prop_kind() const {
  return is_for_training(c) ? "prop_kind::forward_training" : "prop_kind::forward_inference";
}

std::string OnednnCall::algorithm(std::string_view param) const {
  return fmt::format("algorithm::{}", dnnl::choice_of(c, param).api);
}

std::string OnednnCall::real(std::string_view param) const {
  return cpp_number(c.real(param), DType::f32);
}

std::string OnednnCall::list(std::string_view param, int64_t added) const {
  Dims sizes = c.sizes(param);
  for (int64_t& size : sizes) size += added;
  return "dims" + cpp_list(sizes);
}

std::string OnednnCall::finish(std::string_view primitive, const Words& parameters,
                               std::string_view weights_attr) {
  const std::string creation =
      fmt::format("{}::primitive_desc({})", primitive, wrapped(parameters));
  if (primitive == "reorder" || (c.implementation.empty() && c.implementation_index == 0)) {
    add("const auto pd = " + creation);
  } else {
    add(fmt::format("const auto create = [&] {{ return {}; }}", creation));
    add(fmt::format("const auto pd = pick(create, {}, {})", cpp_string(implementation_name(c)),
                    c.implementation_index));
  }
  add(fmt::format("execute(pd, cpu, {{{}}}{}{})", wrapped(arguments_),
                  weights_attr.empty() ? "" : ", ", weights_attr));
  return text_;
}

std::string OnednnCall::finish_unary(std::string_view primitive, const Words& before,
                                     const Words& after) {
  Words words{"cpu", prop_kind()};
  words.append_range(before);
  words.insert(words.end(), {bind("SRC", "src"), bind("DST", "dst")});
  words.append_range(after);
  words.emplace_back("attr");
  add_attributes();
  return finish(primitive, words);
}

}  // namespace isadiff::exporting
