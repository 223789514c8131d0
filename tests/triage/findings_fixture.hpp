#pragma once

#include <gmock/gmock.h>

#include "reports/json.hpp"
#include "support/program.hpp"

namespace isadiff::test {

class FindingsTest : public ProgramTest {
 protected:
  std::vector<Finding> load_findings(const std::string& output_directory = "isadiff-out") const {
    return parse_report(report(output_directory)).findings;
  }

  std::vector<Finding> load_failing_findings(
      const std::string& output_directory = "isadiff-out") const {
    std::vector<Finding> findings = load_findings(output_directory);
    std::erase_if(findings, [](const Finding& finding) { return !finding.fails(); });
    return findings;
  }

  // Writes known.json, as a user would from to-accept.json.
  void accept_findings(const std::string& output_directory = "isadiff-out") const {
    shell(R"(sed 's/"reason": ""/"reason": "accepted"/' )" + output_directory +
          "/to-accept.json >known.json");
  }
};

}  // namespace isadiff::test
