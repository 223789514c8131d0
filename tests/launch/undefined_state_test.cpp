// Checked calls expose kernels that rely on state which the ABI leaves undefined.
#include <gmock/gmock.h>

#include <set>

#include "harness/launch/launchers.hpp"
#include "harness/worker/cpu.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;

struct Backend {
  Tier tier;
  const char* launcher;
};

void PrintTo(const Backend& backend, std::ostream* out) {
  *out << name_of(backend.tier) << "_" << backend.launcher;
}

class UndefinedState : public ProgramTest, public testing::WithParamInterface<Backend> {
 protected:
  void SetUp() override {
    const Route route = Launchers({launcher_choice}).route(backend.tier);
    if (route.via.empty()) GTEST_SKIP() << route.advice;
  }

  Finished run_gemm(const std::string& arguments) const {
    return isadiff(fmt::format("run --target {} --tier {} --launcher {} --jobs 1 {}", target,
                               name_of(backend.tier), launcher_choice, arguments));
  }

  const Backend& backend = GetParam();
  const std::string launcher_choice = fmt::format("{}={}", name_of(backend.tier), backend.launcher);
  const std::string target = is_arm(backend.tier) && !host_is_arm
                                 ? "plugin:" PLUGIN_FOLDER "/undefined_state_arm.so"
                                 : "plugin:" PLUGIN_FOLDER "/undefined_state.so";
};

TEST_P(UndefinedState, EveryWrongKernelFailsForFloatsAndIntegersAndNoCorrectOneDoes) {
  std::set<std::pair<std::string, std::string>> expected_failures;
  std::vector<testing::Matcher<std::string>> expected_warnings;
  for (const Kernel& kernel : load_target(target).kernels) {
    if (kernel.tier != backend.tier) continue;
    if (kernel.name.ends_with("without_vzeroupper"))
      expected_warnings.push_back(HasSubstr("the kernel " + kernel.name + " of"));
    if (!kernel.name.starts_with("correct_"))
      expected_failures.emplace(kernel.name, kernel.name.starts_with("abi_") ? "abi" : "mismatch");
  }
  ASSERT_FALSE(expected_failures.empty());

  // Each run under Bochs has to boot it.
  const bool is_bochs = backend.launcher == std::string("bochs");
  const int run_count = backend.launcher == std::string("native") ? 10 : (is_bochs ? 1 : 2);
  for (int seed = 1; seed <= run_count; ++seed) {
    const Finished finished = run_gemm(fmt::format("--seed {} --cases 12 --no-shrink --dtype {}",
                                                   seed, seed % 2 == 1 ? "f32" : "u8s8s32"));
    std::set<std::pair<std::string, std::string>> failures;
    for (const JsonField& finding : report().at("findings").items())
      failures.emplace(finding.at("kernel").text(), finding.at("verdict").text());
    EXPECT_EQ(failures, expected_failures) << finished.output;
    std::vector<std::string> warnings;
    for (const JsonField& warning : report().at("warnings").items())
      warnings.push_back(warning.text());
    EXPECT_THAT(warnings, testing::UnorderedElementsAreArray(expected_warnings));
  }
}

INSTANTIATE_TEST_SUITE_P(Backends, UndefinedState,
                         testing::Values(Backend{host_is_arm ? Tier::neon : Tier::scalar, "native"},
                                         Backend{Tier::avx, "native"},
                                         Backend{Tier::scalar, "qemu"}, Backend{Tier::avx, "qemu"},
                                         Backend{Tier::neon, "qemu"}, Backend{Tier::sve, "qemu"},
                                         Backend{Tier::avx512_core, "bochs"}),
                         testing::PrintToStringParamName());

using PoisonedFailure = ProgramTest;

TEST_F(PoisonedFailure, ShrinksAndReplays) {
  const Finished finished = isadiff("run --target plugin:" PLUGIN_FOLDER
                                    "/undefined_state.so --kernel near_stack --seed 1 --cases 20");
  ASSERT_EQ(finished.status, 1) << finished.output;
  const JsonField finding = report().at("findings")[0];
  EXPECT_EQ(finding.at("verdict").text(), "mismatch");
  EXPECT_EQ(finding.at("input_elements").number(), 2);
  EXPECT_EQ(shell(finding.at("replay").text()).status, 1);
}

}  // namespace
}  // namespace isadiff::test
