#include <gmock/gmock.h>

#include "cases/ops.hpp"
#include "cases/ops/parts.hpp"
#include "generators/generate.hpp"
#include "generators/mutate.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

using Explore = ProgramTest;

TEST_F(Explore, FindsANeedleThatRunMisses) {
  const std::string options = " --target planted_needle --seed 1 --cases 3000 --jobs 1 --fail-fast";
  EXPECT_EQ(isadiff("run" + options).status, 0);
  const Finished explored = isadiff("explore" + options);
  EXPECT_EQ(explored.status, 1);
  EXPECT_THAT(explored.output, testing::HasSubstr("m=1 n=91 k=1237"));
}

TEST_F(Explore, SavesASmallCorpusThatReplays) {
  ASSERT_EQ(isadiff("explore --op gemm --dtype f32 --tier scalar --seed 1 --cases 1500 --size "
                    "small --out found")
                .status,
            0);
  ASSERT_EQ(isadiff("replay found/corpus --tier scalar").status, 0);
  EXPECT_GT(report().at("cases").number(), 3);
  EXPECT_LT(report().at("cases").number(), 50);
}

TEST_F(Explore, KeepsFewerCasesWhenShapesDoNotCount) {
  const std::string explore = "explore --op conv --tier scalar --seed 1 --cases 300 --size small";
  const auto kept = [&](const std::string& out, const std::string& options) {
    EXPECT_EQ(isadiff(explore + options + " --out " + out).status, 0);
    EXPECT_EQ(isadiff("replay --tier scalar " + out + "/corpus").status, 0);
    return report().at("cases").number();
  };
  EXPECT_LT(kept("few", " --no-shapes"), kept("many", ""));
}

TEST_F(Explore, RightKernelsPassTheSavedCorpus) {
  const Finished replayed =
      isadiff("replay --target builtin,unusual,unusual_ops " + source_file("cases/saved/explore"));
  EXPECT_EQ(replayed.status, 0) << replayed.output;
  EXPECT_GT(report().at("cases").number(), 100);
  EXPECT_LT(report().at("cases").number(), 500);
}

TEST(Mutants, StaySmallOverManyGenerations) {
  const Contract contract = Contract::widest(conv_op());
  Case c = CaseGenerator({&contract}, {}, Scale::small).at(1, 0);
  Draw draw{rc::Random(1)};
  int generations = 0;
  for (int attempt = 0; attempt < 3000; ++attempt) {
    std::optional<Case> mutant = mutant_of(c, contract, draw);
    if (!mutant) continue;
    c = std::move(*mutant);
    ++generations;
    double padded_src = c.size("mb") * c.size("groups") * c.size("ic");
    for (const Window& window : windows_of(c)) padded_src *= window.padded_input();
    ASSERT_LE(c.work() + padded_src, 1 << 18) << "generation " << generations;
  }
  EXPECT_GT(generations, 1000);
}

}  // namespace
}  // namespace isadiff::test
