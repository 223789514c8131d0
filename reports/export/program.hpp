// What the programs for all libraries have in common: data, guard pages and checks.
#pragma once

#include <functional>

#include "reports/export/reproducer.hpp"

namespace isadiff {

struct ProgramParts {
  std::string commands;  // How to build and run it, a line each.
  std::string includes;
  std::string helpers;
  std::string set_up;  // The first statements of main.
  // Statements that make one call on the operands, which are pointers named as the tensors.
  std::function<std::string(const Case&)> call;
  // Does the library count the gap after the last row as part of an operand?
  bool owns_last_gap = false;
};

std::string write_program(const Reproduction& reproducer, const ProgramParts& parts);

std::string_view cpp_type(DType dtype);
std::string cpp_number(double value, DType dtype);
std::string cpp_string(std::string_view text);
std::string cpp_list(const Dims& numbers);

}  // namespace isadiff
