// A fixture that runs isadiff on configurable_plugin.cpp.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cases/text.hpp"
#include "support/program.hpp"

namespace isadiff::test {

class ConfigurableTest : public ProgramTest {
 protected:
  // Writes a gemm case whose only output column is all ones.
  void write_case(const std::string& name, int m, const std::string& dtype = "f32") const {
    write(name, fmt::format(R"({{"format": 1, "op": "gemm", "params": {{"m": {0}, "n": 1, "k": 1}},
      "tensors": {{"src": {{"type": "{1}", "dims": [{0}, 1], "values": [{2}]}},
                  "weights": {{"type": "{1}", "dims": [1, 1], "values": [1]}},
                  "dst": {{"type": "{1}", "dims": [{0}, 1]}}}}}})",
                            m, dtype, join(std::vector<std::string>(m, "1"), ",")));
  }

  Finished run_plugin(const std::string& variables, const std::string& arguments) const {
    return shell(variables + " isadiff " + arguments +
                 " --jobs 1 --target plugin:" PLUGIN_DIRECTORY "/configurable.so");
  }
};

}  // namespace isadiff::test
