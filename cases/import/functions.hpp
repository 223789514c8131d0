// oneDNN's words for our functions, for reading and for writing.
#pragma once

#include <string_view>

#include "cases/case.hpp"

namespace isadiff::dnnl {

// `name` is "relu", "eltwise_relu" or "binary_add". Parameters that it ignores become 0.
PostOp parse_function(std::string_view name, double alpha, double beta);

// Without the "eltwise_" or "binary_".
std::string_view function_word(Function function);

// How many of alpha and beta it uses.
int parameter_count(Function function);

}  // namespace isadiff::dnnl
