#include "cases/import/functions.hpp"

#include <algorithm>

#include "cases/input_error.hpp"
#include "cases/words.hpp"

namespace isadiff::dnnl {

PostOp parse_function(std::string_view name, double alpha, double beta) {
  for (const std::string_view prefix : {"eltwise_", "binary_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  // These variants differ only in their backward pass.
  for (const std::string_view suffix : {"_use_dst_for_bwd", "_dst", "_v2"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  if (name == "bounded_relu") return {Function::clip, 0, static_cast<float>(alpha)};
  if (name == "gelu") name = "gelu_tanh";
  if (name == "relu" && alpha != 0) name = "leaky_relu";
  const auto found = std::ranges::find(function_names, name);
  if (found == function_names.end()) refuse("has the function {:.40}", name);
  const auto function = static_cast<Function>(found - function_names.begin());
  const int count = parameter_count(function);
  return {function, count > 0 ? static_cast<float>(alpha) : 0,
          count > 1 ? static_cast<float>(beta) : 0};
}

std::string_view function_word(Function function) {
  return name_of(function == Function::leaky_relu ? Function::relu : function);
}

int parameter_count(Function function) {
  if (is_among(name_of(function), "clip linear hardswish sum")) return 2;
  return is_among(name_of(function), "leaky_relu elu swish") ? 1 : 0;
}

}  // namespace isadiff::dnnl
