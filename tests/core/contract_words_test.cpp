// Each word of a contract either shapes the generated cases or is rejected.
#include <gmock/gmock.h>

#include <set>

#include "cases/describe.hpp"
#include "cases/input_error.hpp"
#include "cases/traits.hpp"
#include "generated.hpp"
#include "generators/budget.hpp"

namespace isadiff::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Case> generate_cases(const Op& op, const ContractText& text, Scale scale = Scale::small,
                                 int count = 150) {
  const Contract contract(op, text);
  const CaseGenerator generator({&contract}, {}, scale);
  std::vector<Case> cases;
  for (int index = 0; index < count; ++index) cases.push_back(generator.at(1, index));
  return cases;
}

std::set<double> collect_weights(const char* types, const char* limits) {
  std::set<double> values;
  for (const Case& c : generate_cases(gemm_op(), {.types = types, .limits = limits}))
    values.insert_range(numbers_of(c.tensor("weights")));
  return values;
}

TEST(ContractWords, RejectsWordsThatAreUnknownIneffectiveOrUnsatisfiable) {
  const std::vector<std::tuple<const char*, ContractText, const char*>> rows{
      {"gemm", {.layouts = "wieghts=ba"}, "'weights'"},
      {"gemm", {.layouts = "weights="}, "after '='"},
      {"gemm", {.layouts = "weights=permutd"}, "permutd"},
      {"gemm", {.layouts = "weights=bb"}, "each of 2 dims"},
      {"gemm", {.layouts = "weights=acb"}, "rank"},
      {"gemm", {.layouts = "bias=padded"}, "operand bias"},
      {"softmax", {.layouts = "weights=ba"}, "unknown operand"},
      {"gemm", {.options = "grouped"}, "no effect"},
      {"gemm", {.types = "u8s8s32", .options = "weights_scales grouped"}, "no effect"},
      {"gemm", {.options = "weights_scales"}, "no effect"},
      {"gemm", {.options = "broadcast"}, "no effect"},
      {"gemm", {.options = "in_place"}, "no effect"},
      {"gemm", {.options = "m"}, "no effect"},
      {"gemm", {.options = "*_scails"}, "unknown option"},
      {"gemm", {.options = "* -*_scails"}, "unknown option"},
      {"rnn", {.options = "post_ops"}, "no effect"},
      {"rnn", {.options = "empty"}, "no effect"},
      {"conv", {.limits = "stride<=2"}, "stride is not in"},
      {"gemm", {.limits = "bias.type==f32"}, "operand bias"},
      {"gemm", {.limits = "post_ops==relu"}, "post_ops is not in"},
      {"gemm", {.limits = "dst<=5"}, "never read"},
      {"gemm", {.limits = "bias"}, "bias is not in"},
      {"gemm", {.limits = "alpha==2"}, "no value of alpha"},
      {"gemm", {.limits = "m>=10 m<=5"}, "no value of m"},
      {"gemm", {.limits = "n%8==9"}, "no value of n"},
      {"gemm", {.limits = "n%2.5==0"}, "integer"},
      {"gemm", {.limits = "k==0"}, "no value of k"},
      {"gemm", {.limits = "threads>=2"}, "no thread count"},
      {"gemm", {.limits = "types!=f23"}, "'f32'"},
      {"gemm", {.types = "u8s8s32", .limits = "src<=-1"}, "no value of src"},
      {"gemm", {.options = "bias", .limits = "bias.type==s8"}, "no value of bias"},
      {"gemm", {.options = "bias", .limits = "bias.varies==n"}, "from a to b"},
      {"conv", {.limits = "input.rank==4"}, "no rank"},
      {"eltwise", {.limits = "function==gleu*"}, "unknown function"},
      {"eltwise", {.limits = "function==exp function==log"}, "no value of function"}};
  for (const auto& [op, text, message] : rows) {
    EXPECT_THAT([&] { Contract(find_op(op), text); }, ThrowsMessage<InputError>(HasSubstr(message)))
        << op << ": " << text.options << text.layouts << text.limits;
  }
}

TEST(ContractWords, AcceptsWildcardsAndNegationsForEveryOp) {
  for (const Op* op : all_ops()) {
    EXPECT_NO_THROW(Contract(*op, {.options = "* -grouped -in_place -post_ops -*_zero_points nan",
                                   .layouts = "* src=abx|padded post*=*",
                                   .accuracy = "exp:2"}))
        << op->name;
  }
  EXPECT_NO_THROW(
      Contract(gemm_op(), {.types = "f32s8f32", .options = "*_scales grouped batch broadcast"}));
}

TEST(ContractWords, IgnoresLetterCase) {
  const Contract contract(gemm_op(), {.types = "F32", .options = "Bias"});
  EXPECT_THAT(contract.types(), testing::ElementsAre("f32"));
  EXPECT_TRUE(contract.allows_option("bias"));
}

TEST(ContractWords, ValueLimitsHoldForEveryElementAndLeaveTheDataVaried) {
  const std::set<double> even = collect_weights("u8s8s32", "weights%2==0");
  EXPECT_EQ(even.size(), 128U);
  EXPECT_TRUE(std::ranges::all_of(even, [](int value) { return value % 2 == 0; }));
  const std::set<double> symmetric = collect_weights("u8s8s32", "weights!=-128");
  EXPECT_EQ(symmetric.size(), 255U);
  EXPECT_EQ(*symmetric.begin(), -127);
  EXPECT_EQ(collect_weights("s8s8s32", "weights%2==1").size(), 128U);
  EXPECT_THAT(collect_weights("u8s8s32", "weights==-1|0|1"), testing::ElementsAre(-1, 0, 1));
  EXPECT_THAT(collect_weights("f32", "weights==0.1|7"), testing::ElementsAre(0.1F, 7));
  EXPECT_FALSE(collect_weights("f32", "weights!=0").contains(0));
  EXPECT_GT(collect_weights("f32", "weights%16==0").size(), 16U);
  const std::set<double> shifted = collect_weights("bf16", "weights>=100.1 weights<=200.7");
  EXPECT_GT(shifted.size(), 100U);
  EXPECT_GE(*shifted.begin(), 100.1);
  EXPECT_LE(*shifted.rbegin(), 200.7);
}

TEST(ContractWords, AValueBetweenTheRangeEndsCanViolateALimit) {
  const Case c = dot_product("f32", {1, 1, 1}, {-2, 1, 2});
  EXPECT_TRUE(Contract(gemm_op(), {.limits = "weights%2==0"}).objection(c));
  EXPECT_TRUE(Contract(gemm_op(), {.limits = "weights!=1"}).objection(c));
  EXPECT_TRUE(Contract(gemm_op(), {.limits = "weights==-2|2"}).objection(c));
  EXPECT_FALSE(Contract(gemm_op(), {.limits = "weights.any==1"}).objection(c));
}

TEST(ContractWords, GeneratesCasesForLimitsThatRandomDrawsRarelyMeet) {
  for (const Case& c :
       generate_cases(layernorm_op(), {.limits = "dims.last==4096 epsilon==1e-3"})) {
    ASSERT_EQ(c.sizes("dims").back(), 4096);
    ASSERT_EQ(c.real("epsilon"), 1e-3F);
  }
  for (const Case& c : generate_cases(reorder_op(), {.limits = "dims.rank==11 dims.any==777"})) {
    ASSERT_EQ(c.list_length(), 11U);
    ASSERT_THAT(c.sizes("dims"), testing::Contains(777));
  }
  for (const Case& c :
       generate_cases(gemm_op(), {.options = "threads",
                                  .layouts = "padded",
                                  .limits = "threads==24 src.padded src.any>=1e30"})) {
    ASSERT_EQ(c.threads, 24);
    ASSERT_THAT(traits_of(c), testing::Contains("src.padded"));
    ASSERT_GE(range_of(c.tensor("src")).high, 1e30F);
  }
}

TEST(ContractWords, GeneratesEachAlternativeOfVaries) {
  std::set<std::string> seen;
  for (const Case& c :
       generate_cases(gemm_op(), {.options = "bias", .limits = "bias bias.varies==a|b"}))
    seen.insert(varying_dims_of(c.tensor("bias")));
  EXPECT_THAT(seen, testing::ElementsAre("a", "b", "none"));
}

TEST(CaseBudget, HoldsUnderLowerLimitsOnSizes) {
  const std::vector<std::pair<const char*, const char*>> rows{
      {"gemm", "m>=512 n>=512 k>=512"}, {"gemm", "m%256==0 n%256==0"}, {"conv", "ic>=256 oc>=256"},
      {"pool", "channels>=4096"},       {"softmax", "dims>=100"},      {"reorder", "dims%64==0"},
      {"rnn", "hidden>=512 mb>=64"}};
  for (const auto& [op, limits] : rows) {
    const ContractText text{.options = "*", .layouts = "*", .limits = limits};
    for (const Case& c : generate_cases(find_op(op), text, Scale::large, 25)) {
      ASSERT_LE(estimate_problem_cost(c), 3e9) << describe(c);
      ASSERT_LE(count_stored_elements(c), 8e7) << describe(c);
    }
  }
}

TEST(CaseBudget, StaysNearTheMinimumThatLimitsForceAndVariesTheTails) {
  std::set<int64_t> depths;
  for (const Case& c :
       generate_cases(gemm_op(), {.limits = "m>=512 n>=512 k>=512"}, Scale::small, 30)) {
    ASSERT_LE(c.work(), 2 * 512 * 512 * 512) << describe(c);
    depths.insert(c.size("k"));
  }
  EXPECT_GT(depths.size(), 5U);
}

TEST(CaseBudget, RejectsLimitsThatForceTooMuch) {
  EXPECT_THAT([] { generate_cases(gemm_op(), {.limits = "m>=16384 n>=16384"}); },
              ThrowsMessage<InputError>(HasSubstr("the maximum is")));
}

}  // namespace
}  // namespace isadiff::test
