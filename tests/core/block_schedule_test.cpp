#include <gmock/gmock.h>

#include <set>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/shape_classes.hpp"
#include "cases/validate.hpp"
#include "generators/block_schedule.hpp"

namespace isadiff::test {
namespace {

// The full-size cases among the first 2000, which is the GoogleTest layer's default count.
std::vector<Case> make_block_cases(const Contract& contract, uint64_t seed) {
  const BlockSchedule schedule(CaseGenerator({&contract}, {}));
  std::vector<Case> cases;
  for (int index = 0; index < 2000; ++index) {
    std::optional<BlockCase> block_case = schedule.make_case(seed, index);
    if (block_case && block_case->is_full_size) cases.push_back(std::move(block_case->c));
  }
  return cases;
}

void expect_every_admitted_class(const Contract& contract) {
  std::set<std::string> reached;
  for (const Case& c : make_block_cases(contract, 1)) {
    ASSERT_NO_THROW(validate(c)) << describe(c);
    ASSERT_EQ(contract.objection(c), std::nullopt) << describe(c);
    reached.insert_range(shape_classes_of(c));
  }
  int class_count = 0;
  for (const std::string& name : shape_classes_within(contract)) {
    if (!name.contains('&')) continue;
    ++class_count;
    EXPECT_TRUE(reached.contains(name))
        << contract.op().name << " " << contract.text().limits << ": " << name;
  }
  EXPECT_GT(class_count, 0);
}

TEST(BlockSchedule, ReachesEveryClassOfEveryOp) {
  for (const Op* op : all_ops())
    expect_every_admitted_class(Contract(*op, {.options = "*", .layouts = "*"}));
}

TEST(BlockSchedule, ReachesEveryClassThatNarrowContractsAdmit) {
  expect_every_admitted_class(
      Contract(gemm_op(), {.types = "u8s8s32", .limits = "n%48==0 k<=2000"}));
  expect_every_admitted_class(
      Contract(conv_op(), {.types = "u8s8s32", .limits = "input.rank==2 ic%8==0"}));
  expect_every_admitted_class(Contract(softmax_op(), {.limits = "dims.rank==2"}));
  expect_every_admitted_class(
      Contract(eltwise_op(), {.limits = "function==gelu_erf dims.rank==4"}));
}

TEST(BlockSchedule, HasEachSourceTypeInEachClass) {
  std::set<DType> dtypes;
  for (const Case& c : make_block_cases(Contract(gemm_op(), {.types = "u8* s8* f64"}), 2)) {
    if (std::min({c.size("m"), c.size("n"), c.size("k")}) > 512)
      dtypes.insert(c.tensor("src").dtype);
  }
  EXPECT_THAT(dtypes, testing::ElementsAre(DType::f64, DType::s8, DType::u8));
}

TEST(BlockSchedule, UsesTheLargestAllowedSizeWhereLimitsExcludeAClass) {
  const Contract contract(gemm_op(), {.types = "u8s8s32", .limits = "k<=300"});
  EXPECT_THAT(shape_classes_within(contract), testing::Not(testing::Contains("m>512&n>512&k>512")));
  EXPECT_TRUE(std::ranges::any_of(make_block_cases(contract, 3), [](const Case& c) {
    return c.size("m") > 512 && c.size("n") > 512 && c.size("k") == 300;
  }));
}

TEST(BlockSchedule, IsDeterministicAndRareAfterItsFirstPass) {
  const Contract contract(gemm_op(), {.types = "u8s8s32"});
  const CaseGenerator generator({&contract}, {});
  const BlockSchedule schedule(generator);
  int case_count = 0;
  for (int index = 10000; index < 30000; ++index) {
    const std::optional<BlockCase> block_case = schedule.make_case(4, index);
    if (!block_case) continue;
    ++case_count;
    EXPECT_EQ(case_to_json(block_case->c),
              case_to_json(BlockSchedule(generator).make_case(4, index)->c));
  }
  EXPECT_EQ(case_count, 10);
}

}  // namespace
}  // namespace isadiff::test
