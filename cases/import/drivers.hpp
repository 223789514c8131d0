// The drivers of all ops.
#pragma once

#include <span>

#include "cases/import/problem.hpp"

namespace isadiff::dnnl {

std::span<const Driver> drivers();
const Driver* find_driver(std::string_view name);

// Any of benchdnn's drivers, also those of ops that we lack.
bool is_driver_name(std::string_view name);

// oneDNN's words for the case's value of `param`.
const Choice& choice_of(const Case& c, std::string_view param);

}  // namespace isadiff::dnnl
