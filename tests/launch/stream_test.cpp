// Faults of a launcher, and closed standard streams, are never blamed on a kernel.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/program.hpp"

namespace isadiff::test {
namespace {

class WorkerStream : public ProgramTest {
 protected:
  const std::string run = "run --op gemm --tier scalar --size small --seed 1 --cases 50 --jobs 1 ";

  Finished run_through_launcher(const char* direction, const char* action, int offset) const {
    return isadiff(run + fmt::format("--launcher \"scalar=python3 {} {} {} {}\"",
                                     source_file("tests/launch/corrupt_stream.py"), direction,
                                     action, offset));
  }
};

TEST_F(WorkerStream, CorruptionInEitherDirectionIsIncompleteAndNoFinding) {
  ASSERT_EQ(run_through_launcher("from_worker", "flip", -1).status, 0);
  for (const char* direction : {"from_worker", "to_worker"}) {
    for (const char* action : {"flip", "insert", "truncate"}) {
      // In the handshake, near the first frame's header, and in payloads.
      for (const int offset : {20, 70, 150, 400, 20'000}) {
        // A connection that is cut only now and then is replaced, and misses no check.
        if (action == std::string("truncate") && offset > 400) continue;
        const Finished finished = run_through_launcher(direction, action, offset);
        SCOPED_TRACE(fmt::format("{} {} {}: {}", direction, action, offset, finished.output));
        EXPECT_EQ(finished.status, 3);
        EXPECT_EQ(report().at("findings").size(), 0U);
      }
    }
  }
}

TEST_F(WorkerStream, ClosedStandardStreamsChangeNoVerdict) {
  for (int closed_mask = 1; closed_mask < 8; ++closed_mask) {
    std::string redirections;
    for (int stream = 0; stream < 3; ++stream) {
      if ((closed_mask >> stream & 1) != 0) redirections += fmt::format(" {}>&-", stream);
    }
    EXPECT_EQ(shell("(isadiff " + run + redirections + ")").status, 0) << redirections;
    EXPECT_EQ(count_of("exact") + count_of("within"), 50) << redirections;
  }
  EXPECT_EQ(isadiff(run + "--launcher 'scalar=env 2>&-'").status, 0);
}

}  // namespace
}  // namespace isadiff::test
