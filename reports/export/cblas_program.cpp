#include "cases/input_error.hpp"
#include "reports/export/op_writers.hpp"
#include "reports/export/program.hpp"

namespace isadiff {
namespace {

std::string cblas_statements(const Case& c) {
  const auto write = exporting::writers_of(*c.op).cblas;
  if (!write) refuse("CBLAS has no {}", c.op->name);
  return write(c);
}

}  // namespace

std::string cblas_program(const Reproduction& reproducer) {
  const std::string commands = fmt::format(
      "c++ -std=c++17 repro.cpp -o repro -lopenblas    # or -lblis, or any other CBLAS\n"
      "OMP_NUM_THREADS={} ./repro    # OPENBLAS_CORETYPE or BLIS_ARCH_TYPE picks other kernels",
      reproducer.c.threads);
  return write_program(reproducer, {.commands = commands,
                                    .includes = "\n#include <cblas.h>\n",
                                    .helpers = "",
                                    .set_up = "",
                                    .call = cblas_statements});
}

}  // namespace isadiff
