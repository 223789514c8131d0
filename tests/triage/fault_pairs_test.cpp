// An accepted finding must not hide a second bug with the same symptom in the same kernel.
#include <isadiff/gtest.hpp>

#include "cases/text.hpp"
#include "findings_fixture.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

class FaultPairs : public FindingsTest {
 protected:
  // `command` is run or replay, with its own arguments.
  Finished check_pair(const std::string& faults, const std::string& command) const {
    return shell("PAIR_FAULTS=" + shell_word(faults) + " PAIR_SYMPTOM=" + shell_word(symptom) +
                 " isadiff " + command + " --target fault_pairs --jobs 1 --kernel " + kernel +
                 " --allow overflow,flushed --timeout 0.3s");
  }

  std::string kernel = "mismatch.softmax_keeps_the_maximum_in";
  std::string symptom = "wrong values";
};

class EachPlantedFault : public FaultPairs, public testing::WithParamInterface<std::string> {};

TEST_P(EachPlantedFault, IsNewBesideAnAcceptedFindingWithItsSymptom) {
  kernel = GetParam();
  // The timeout of a large case is long.
  const std::string search = std::string("run --seed 1 --cases 200000 --fail-fast") +
                             (kernel.starts_with("timeout") ? " --size small" : "");
  ASSERT_EQ(check_pair("planted", search + " --no-shrink").status, 1);
  symptom = load_failing_findings().at(0).symptom;

  ASSERT_EQ(check_pair("tail", "run --seed 2 --cases 20000 --size small --fail-fast").status, 1);
  ASSERT_EQ(load_failing_findings().at(0).symptom, symptom);
  accept_findings();

  const Finished both = check_pair("planted tail", search + " --known known.json --out both");
  ASSERT_EQ(both.status, 1) << both.output;
  // The new finding is the planted fault, and not another form of the accepted one.
  const std::string new_case = "both/" + load_failing_findings("both").at(0).case_file;
  const Finished replay = check_pair("tail", "replay " + new_case + " --known known.json");
  EXPECT_EQ(replay.status, 0) << both.output << replay.output;
}

// The signature of an explained or unstable verdict is its cause, so no second bug can share it.
std::vector<std::string> list_defect_kernels() {
  std::vector<std::string> names;
  for (const gtest::Kernel& kernel : gtest::kernels_of({.target = "fault_pairs"})) {
    const std::string verdict = kernel.name.substr(0, kernel.name.find('.'));
    if (std::ranges::contains(split("mismatch memory abi crash timeout error"), verdict))
      names.push_back(kernel.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(FaultPairs, EachPlantedFault, testing::ValuesIn(list_defect_kernels()),
                         [](const auto& row) { return row.param.substr(row.param.find('.') + 1); });

// The tolerance leaves only the overflow of exp, and not the few lost bits of log_softmax.
const std::string softmax_run =
    "run --rtol 1e-3 --atol 1e-3 --cases 600 --size small --dtype f32 --seed ";

TEST_F(FaultPairs, AValueDependentEntryAcceptsItsBugAndNoOther) {
  ASSERT_EQ(check_pair("planted", softmax_run + "1 --cases 3000").status, 1);
  EXPECT_THAT(load_findings().at(0).needs, testing::Contains(testing::StartsWith("values.abs>=")));
  accept_findings();
  const std::string known_run = softmax_run + "2 --known known.json";
  const Finished alone = check_pair("planted", known_run);
  EXPECT_EQ(alone.status, 0) << alone.output;
  for (const char* faults : {"planted tail", "tail"}) {
    const Finished run = check_pair(faults, known_run);
    EXPECT_EQ(run.status, 1) << run.output;
    EXPECT_THAT(load_failing_findings().at(0).needs, testing::Contains("dims.any%8==3"))
        << run.output;
  }
}

TEST_F(FaultPairs, AnEntryWithoutConditionsAcceptsNoBugThatNeedsAny) {
  write("known.json", R"({"format": 1, "known": [{"target": "fault_pairs", "op": "softmax",
      "verdict": "mismatch", "symptom": "wrong values", "code": "*", "when": [""], "reason": "old"}]})");
  const Finished run = check_pair("tail", softmax_run + "1 --known known.json");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(load_failing_findings().at(0).advice, HasSubstr("that entry has no witness"));
}

TEST_F(FaultPairs, DiffAndMergeKeepASecondBugApart) {
  ASSERT_EQ(check_pair("planted", softmax_run + "1 --out before").status, 1);
  ASSERT_EQ(check_pair("planted tail", softmax_run + "1 --out after").status, 1);
  ASSERT_EQ(check_pair("tail", softmax_run + "2 --out tail").status, 1);
  const Finished diff = isadiff("diff before after");
  EXPECT_EQ(diff.status, 1);
  EXPECT_THAT(diff.output, testing::AllOf(HasSubstr("New findings"), HasSubstr("dims.any%8==3")));
  ASSERT_EQ(isadiff("merge before tail --out merged").status, 1);
  EXPECT_THAT(load_findings("merged"),
              SizeIs(load_findings("before").size() + load_findings("tail").size()));
}

TEST_F(FaultPairs, AnEntryAcceptsNothingOnceItsWitnessPasses) {
  kernel = "mismatch.gemm_k_tail_dropped";
  ASSERT_EQ(check_pair("tail", "run --seed 1 --cases 300 --size small").status, 1);
  accept_findings();
  const Finished fixed = check_pair("", "run --seed 1 --cases 300 --size small --known known.json");
  EXPECT_EQ(fixed.status, 0);
  EXPECT_THAT(fixed.output, HasSubstr("a known finding no longer fails"));
}

TEST_F(FaultPairs, AnEntryAcceptsNothingOnceItsWitnessGivesOtherValues) {
  // The tail fault lies wholly inside the trigger of this one, and overwrites its wrong output.
  kernel = "mismatch.gemm_every_tail_and_tall_matrices";
  const std::string run = "run --seed 1 --cases 300 --size small";
  ASSERT_EQ(check_pair("tail", run).status, 1);
  accept_findings();
  const Finished both = check_pair("planted tail", run + " --known known.json");
  EXPECT_EQ(both.status, 1);
  EXPECT_THAT(load_findings(), testing::Each(testing::Property(&Finding::fails, true)))
      << both.output;
}

TEST_F(FaultPairs, TheCaseOfAKnownFindingReplaysAsThatFinding) {
  kernel = "mismatch.gemm_two_unrelated_faults";
  const std::string run = "run --cases 2500 --size small --seed ";
  ASSERT_EQ(check_pair("planted tail", run + "1").status, 1);
  accept_findings();
  const Finished accepted = check_pair("planted tail", run + "2 --known known.json --out accepted");
  ASSERT_EQ(accepted.status, 0) << accepted.output;
  ASSERT_THAT(load_findings("accepted"), SizeIs(3));
  for (const Finding& finding : load_findings("accepted")) {
    EXPECT_EQ(
        check_pair("planted tail", "replay accepted/" + finding.case_file + " --known known.json")
            .status,
        0);
    EXPECT_THAT(load_findings(), ElementsAre(testing::Field(&Finding::bug, finding.bug)));
  }
}

}  // namespace
}  // namespace isadiff::test
