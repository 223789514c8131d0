// The `not(...)` words of a contract's limits.
#include <gmock/gmock.h>

#include "cases/contract.hpp"
#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/traits.hpp"
#include "generators/generate.hpp"

namespace isadiff {
namespace {

Contract make_contract_with_limits(const char* op, const char* limits) {
  return {find_op(op), {.options = "*", .limits = limits}};
}

TEST(Exclusion, GeneratedCasesSatisfyEachConditionButNeverAll) {
  const Contract contract = make_contract_with_limits("pool", "not(algorithm==max,infinity) mb<=2");
  const CaseGenerator generator({&contract}, {}, Scale::small);
  int max_count = 0;
  int infinity_count = 0;
  for (uint64_t index = 0; index < 500; ++index) {
    const Case c = generator.at(1, index);
    const bool is_max = c.choice("algorithm") == "max";
    const bool has_infinity = std::ranges::contains(options_of(c), "infinity");
    EXPECT_FALSE(is_max && has_infinity) << index;
    EXPECT_LE(c.size("mb"), 2) << index;
    max_count += is_max;
    infinity_count += has_infinity;
  }
  EXPECT_GT(max_count, 50);
  EXPECT_GT(infinity_count, 5);
}

TEST(Exclusion, TheViolationNamesTheExclusion) {
  Case c(find_op("gemm"));
  c.add_main_operands("f32");
  EXPECT_THAT(make_contract_with_limits("gemm", "not(m==1,n==1)").objection(c),
              testing::Optional(testing::HasSubstr("not(m==1,n==1)")));
  EXPECT_FALSE(make_contract_with_limits("gemm", "not(m==1,n==2)").objection(c));
}

TEST(Exclusion, AConditionOnAnAbsentOperandExcludesNothing) {
  Case c(find_op("gemm"));
  c.add_main_operands("f32");
  EXPECT_FALSE(make_contract_with_limits("gemm", "not(m==1,bias.type==f32)").objection(c));
  EXPECT_TRUE(make_contract_with_limits("gemm", "not(m==1,src.type==f32)").objection(c));
}

TEST(Exclusion, MalformedWordsAreRejected) {
  for (const char* limits :
       {"not()", "not(", "not(m==1", "not(m==1, n==1)", "not(m==1,nna)", "not(mm==1,nan)"}) {
    EXPECT_THROW(make_contract_with_limits("gemm", limits), InputError) << limits;
  }
}

}  // namespace
}  // namespace isadiff
