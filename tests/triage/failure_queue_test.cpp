#include "harness/campaign/failure_queue.hpp"

#include <gmock/gmock.h>

#include "cases/ops.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<Failure> make_failures(int64_t number) {
  return {{Case(gemm_op()), "", nullptr, nullptr, {}, {}, number}};
}

std::vector<int64_t> take_ready_numbers(FailureQueue& queue) {
  std::vector<int64_t> numbers;
  queue.process_failures([&](const Failure& failure) { numbers.push_back(failure.number); }, false);
  return numbers;
}

TEST(FailureQueue, HoldsAFailureBackUntilEveryEarlierCaseHasEnded) {
  FailureQueue queue(false);
  for (int64_t number = 0; number < 3; ++number) ASSERT_EQ(queue.begin_case(), number);
  queue.end_case(2, make_failures(2));
  EXPECT_THAT(take_ready_numbers(queue), IsEmpty());
  queue.end_case(0, make_failures(0));
  EXPECT_THAT(take_ready_numbers(queue), ElementsAre(0));
  queue.end_case(1, make_failures(1));
  EXPECT_THAT(take_ready_numbers(queue), ElementsAre(1, 2));
}

TEST(FailureQueue, GivesOutOneFailureOfAnOpAtATime) {
  FailureQueue queue(false);
  for (int64_t number = 0; number < 2; ++number)
    queue.end_case(queue.begin_case(), make_failures(number));
  int processed_count = 0;
  queue.process_failures(
      [&](const Failure&) {
        ++processed_count;
        EXPECT_THAT(take_ready_numbers(queue), IsEmpty());
      },
      false);
  EXPECT_EQ(processed_count, 2);
}

TEST(FailureQueue, DoesNotWaitForTheCasesOfAJobThatStopped) {
  FailureQueue queue(false);
  queue.begin_case();
  queue.end_case(queue.begin_case(), make_failures(1));
  queue.abandon_order();
  int processed_count = 0;
  queue.process_failures([&](const Failure&) { ++processed_count; }, true);
  EXPECT_EQ(processed_count, 1);
}

}  // namespace
}  // namespace isadiff::test
