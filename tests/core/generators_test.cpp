#include <gmock/gmock.h>

#include <rapidcheck/Gen.h>
#include <numeric>

#include <set>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/traits.hpp"
#include "cases/validate.hpp"
#include "generated.hpp"
#include "harness/shrink/shrinker.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::IsSupersetOf;

TEST(Generator, MakesOnlyValidCasesAtEveryScale) {
  for (const Op* op : all_ops()) {
    const Contract contract = Contract::widest(*op);
    for (const Scale scale : {Scale::small, Scale::mixed, Scale::large, Scale::huge}) {
      const CaseGenerator generator({&contract}, {}, scale);
      for (int index = 0; index < 500; ++index)
        ASSERT_NO_THROW(validate(generator.at(5, index))) << op->name << index;
    }
  }
}

TEST(Generator, StaysInsideANarrowContract) {
  const Contract contract(gemm_op(), {.types = "u8s8s32",
                                      .options = "bias",
                                      .layouts = "weights=ba",
                                      .limits = "n%24==0 k>=4 k<=40 weights>=-64 bias.varies==b"});
  const CaseGenerator generator({&contract}, {});
  std::set<int64_t> depths;
  for (int index = 0; index < 1000; ++index) {
    const Case c = materialized(generator.at(6, index));
    ASSERT_EQ(contract.objection(c), std::nullopt) << describe(c);
    depths.insert(c.size("k"));
  }
  EXPECT_GT(depths.size(), 30U);
}

TEST(Generator, ReachesEveryKindOfEdge) {
  const Contract contract = Contract::widest(gemm_op());
  const CaseGenerator generator({&contract}, {});
  std::set<std::string> seen;
  for (int index = 0; index < 5000; ++index) {
    const Case c = generator.at(7, index);
    for (const std::string& trait : traits_of(c)) seen.insert(trait);
    for (const std::string size : {"m", "n", "k"}) {
      if (c.size(size) > 1 << 16) seen.insert("long " + size);
    }
  }
  EXPECT_THAT(seen, IsSupersetOf({"empty", "broadcast", "grouped", "nan", "infinity", "denormals",
                                  "earlier", "threads", "dst.padded", "weights.permuted",
                                  "src.blocked", "post.varying", "long m", "long n", "long k"}));
}

TEST(Generator, GivesACaseByItsNumberAlone) {
  const CaseGenerator generator = any_case();
  const std::string first = case_to_json(generator.at(8, 41));
  EXPECT_NE(case_to_json(generator.at(8, 42)), first);
  EXPECT_NE(case_to_json(generator.at(9, 41)), first);
  EXPECT_EQ(case_to_json(any_case().at(8, 41)), first);

  // CI compares this between compilers.
  std::string all;
  for (int index = 0; index < 2000; ++index) all += case_to_json(generator.at(8, index));
  RecordProperty("digest", std::to_string(checksum(std::as_bytes(std::span(all)))));
}

TEST(Generator, OffersOnlyValidShrinksAndRunsOutOfThem) {
  const rc::Gen<Case> cases = any_case().gen();
  for (uint64_t seed = 0; seed < 40; ++seed) {
    rc::Shrinkable<Case> shrinkable = cases(rc::Random(seed), rc::kNominalSize);
    int steps = 0;
    while (const auto next = shrinkable.shrinks().next()) {
      shrinkable = *next;
      ASSERT_TRUE(is_valid(shrinkable.value()));
      ASSERT_LT(++steps, 500) << describe(shrinkable.value());
    }
    EXPECT_LE(shrinkable.value().tensor("dst").count(), 1) << describe(shrinkable.value());
  }
}

using StillFails = std::function<bool(const Case&)>;

class Shrinking : public testing::Test {
 protected:
  Case first_that(const StillFails& fails) const {
    const CaseGenerator generator({&contract}, {"f32"});
    for (int index = 0;; ++index) {
      if (Case c = generator.at(10, index); fails(c)) return c;
    }
  }
  Case shrink(const Case& failing, const StillFails& fails) const {
    Probe probe([&](const Case& c) { return fails(c) ? ProbeResult::fails : ProbeResult::passes; });
    Shrinker shrinker(failing, contract, probe);
    shrinker.shrink_problem();
    shrinker.shrink_values();
    return shrinker.get_best();
  }
  Case shrunk(const StillFails& fails) const { return shrink(first_that(fails), fails); }
  Contract contract = Contract::widest(gemm_op());
};

TEST_F(Shrinking, DoesNotStallOnARemainder) {
  const StillFails fails = [](const Case& c) { return c.size("k") % 8 == 3 && c.size("k") > 100; };
  EXPECT_EQ(describe(shrunk(fails)), "m=1 n=1 k=107");
}

TEST_F(Shrinking, KeepsSizesThatMustBeEqual) {
  EXPECT_EQ(
      describe(shrunk([](const Case& c) { return c.size("m") == c.size("n") && c.size("m") > 4; })),
      "m=5 n=5 k=1");
}

TEST_F(Shrinking, EndsAtANanWhereAnySpecialValueFails) {
  const StillFails fails = [](const Case& c) {
    const std::vector<double> numbers = numbers_of(c.tensor("src"));
    return !std::isfinite(std::reduce(numbers.begin(), numbers.end()));
  };
  EXPECT_TRUE(range_of(shrink(dot_product("f32", {HUGE_VAL}, {1}), fails).tensor("src")).nan);
}

TEST_F(Shrinking, StopsWhenItsBudgetIsSpent) {
  int run_count = 0;
  const auto count_run = [&](const Case&) {
    ++run_count;
    return ProbeResult::passes;
  };
  Probe probe(count_run, {.total_cost = 5 * ProbeBudget::call_cost, .slowdown = 0});
  Shrinker shrinker(first_that([](const Case& c) { return c.work() > 9999; }), contract, probe);
  shrinker.shrink_problem();
  EXPECT_EQ(run_count, 5);
}

}  // namespace
}  // namespace isadiff::test
