// A program for oneDNN's C++ API, from version 3.0 on.
#include <fmt/core.h>

#include "reports/export/onednn_names.hpp"
#include "reports/export/onednn_text.hpp"
#include "reports/export/op_writers.hpp"
#include "reports/export/program.hpp"

namespace isadiff {
namespace {

std::string call_text(const Case& c, std::string_view kernel) {
  exporting::OnednnCall call(c);
  return fmt::format("  use_threads({});\n{}", c.threads,
                     exporting::writers_of(*c.op).onednn(call, kernel));
}

}  // namespace

std::string onednn_program(const Reproduction& reproducer) {
  ProgramParts parts{.commands =
                         "c++ -std=c++17 repro.cpp -o repro -ldnnl    # oneDNN 3.0 or later\n"
                         "./repro    # ONEDNN_MAX_CPU_ISA=SSE41, AVX2... picks another tier",
                     .includes = std::string(onednn_text::includes),
                     .helpers = "",
                     .set_up = "",
                     .call = [&](const Case& c) { return call_text(c, reproducer.kernel); }};
  if (reproducer.tier)
    parts.set_up = fmt::format("  setenv(\"ONEDNN_MAX_CPU_ISA\", \"{}\", 0);\n",
                               exporting::isa_name(*reproducer.tier));
  std::string calls = parts.call(reproducer.c);
  parts.owns_last_gap = calls.contains("execute(");
  for (const Case& call : reproducer.c.earlier) calls += parts.call(call);
  for (const onednn_text::Helper& helper : onednn_text::helpers) {
    if (calls.contains(helper.use)) parts.helpers += helper.code;
  }
  return write_program(reproducer, parts);
}

}  // namespace isadiff
