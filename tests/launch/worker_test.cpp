// What a native worker notices, survives and leaves behind.
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <thread>

#include "cases/input_error.hpp"
#include "harness/process/connection.hpp"
#include "misbehaving.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class NativeWorker : public testing::Test {
 protected:
  Launchers launchers{{}};
  Misbehaving lane{launchers, Tier::scalar};
};

// Sets a variable, which workers inherit, while it lives.
struct Variable {
  Variable(const char* name, const char* value) : name(name) { setenv(name, value, 1); }
  ~Variable() { unsetenv(name); }
  const char* name;
};

bool ends_soon(const std::string& process) {
  for (int attempt = 0; attempt < 1000; ++attempt, usleep(10'000)) {
    std::string word;
    std::ifstream("/proc/" + process + "/stat") >> word >> word >> word;
    if (word.empty() || word == "Z") return true;
  }
  return false;
}

TEST_F(NativeWorker, NamesTheOffsetAndInstructionOfAStrayRead) {
  const Fault fault = lane.run("read_past").fault.value();
  EXPECT_THAT(fault.detail, HasSubstr("byte offset 16 of src, which has 16 bytes"));
  EXPECT_THAT(fault.place, testing::StartsWith("misbehaving.so+0x"));
}

TEST_F(NativeWorker, SeesWritesOnBothSidesAndReadsOnTheGuardedSideAtEverySize) {
  for (const int rows : {2, 511, 513, 9000, 700'000, 2'200'000, 8200, 3}) {
    for (const Placement placement : {Placement{false, 0}, {true, 0}, {false, 3}, {true, 3}}) {
      SCOPED_TRACE(fmt::format("{} rows, {} {}", rows, placement.at_start, placement.offset));
      Case c = copying_case(rows > 10'000 && placement != Placement{} ? 2 : rows);
      for (Tensor& tensor : c.tensors) tensor.placement = placement;
      EXPECT_EQ(summary_of(lane.run("write_past", c)), "memory: write past dst");
      EXPECT_EQ(summary_of(lane.run("write_before", c)), "memory: write before dst");
      EXPECT_EQ(lane.run("read_past", c).fault.has_value(), placement == Placement{});
      EXPECT_EQ(lane.run("read_before", c).fault.has_value(), (placement == Placement{true, 0}));
      EXPECT_TRUE(std::isnan(dst_of(lane.run("leak_past", c)).at(0)));
      const Reply right = lane.run("right", c);
      EXPECT_EQ(summary_of(right), "");
      EXPECT_EQ(dst_of(right).back(), c.tensor("src").count());
    }
  }
}

TEST_F(NativeWorker, PoisonsScratchMemory) {
  EXPECT_TRUE(std::isnan(dst_of(lane.run("leak_scratch")).at(0)));
}

TEST_F(NativeWorker, StartsAfreshAfterAnError) {
  lane.run("count_calls");
  EXPECT_EQ(dst_of(lane.run("count_calls")).at(0), 2);
  EXPECT_EQ(lane.run("fail").fault.value().verdict, Verdict::error);
  EXPECT_EQ(dst_of(lane.run("count_calls")).at(0), 1);
}

TEST_F(NativeWorker, KeepsAddressesFromCallToCall) {
  const std::string address = lane.run("name_address").implementation;
  lane.run("right", copying_case(50'000));
  EXPECT_EQ(lane.run("name_address").implementation, address);
}

TEST_F(NativeWorker, LetsAnInPlaceCallWriteToSrc) {
  Case c = copying_case();
  c.in_place = true;
  lane.run("count_calls");
  const Reply reply = lane.run("count_calls", c);
  EXPECT_EQ(summary_of(reply), "");
  EXPECT_THAT(dst_of(reply), ElementsAre(2, 2, 3, 4));
}

TEST_F(NativeWorker, KeepsStateUntilAFreshProcessIsAskedFor) {
  Case c = copying_case();
  EXPECT_EQ(dst_of(lane.run("count_calls", c)).at(0), 1);
  EXPECT_EQ(dst_of(lane.run("count_calls", c)).at(0), 2);
  c.earlier = {copying_case(), copying_case(5), copying_case()};
  EXPECT_EQ(dst_of(lane.run("count_calls", c, true)).at(0), 4);
}

TEST_F(NativeWorker, ReportsAFaultInAnEarlierCall) {
  Case c = copying_case();
  c.earlier = {c};
  c.tensor("src").placement.at_start = true;
  EXPECT_THAT(lane.run("read_past", c).fault.value().detail, HasSubstr("in an earlier call"));
}

TEST_F(NativeWorker, QuotesTheEndOfWhatADyingKernelPrinted) {
  EXPECT_THAT(lane.run("exit").fault.value().detail,
              testing::AllOf(HasSubstr("status 7"), testing::EndsWith("last words")));
}

TEST_F(NativeWorker, EndsWhatKernelsHaveStarted) {
  const std::string sleeper = lane.run("fork_sleeper").implementation;
  ASSERT_EQ(kill(std::stoi(sleeper), 0), 0);
  lane.worker.reset();
  EXPECT_TRUE(ends_soon(sleeper));
}

TEST(Workers, EndWhenTheHarnessIsKilled) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  if (fork() == 0) {
    Launchers launchers({});
    const Misbehaving lane(launchers, Tier::scalar);
    dprintf(ends[1], "%s", lane.run("fork_sleeper").implementation.c_str());
    alarm(1);
    lane.run("spin");
    _exit(0);
  }
  char sleeper[16]{};
  ASSERT_GT(read(ends[0], sleeper, sizeof sleeper - 1), 0);
  EXPECT_TRUE(ends_soon(sleeper));
}

TEST(Workers, OutliveTheThreadThatStartedThem) {
  Launchers launchers({});
  std::optional<Misbehaving> lane;
  std::thread([&] { lane.emplace(launchers, Tier::scalar).run("count_calls"); }).join();
  EXPECT_EQ(dst_of(lane->run("count_calls")).at(0), 2);
}

// In a process of its own, since abandoning is for good.
TEST(WorkersDeathTest, GiveNotRunOnceAbandoned) {
  const auto interrupt_a_hang = [] {
    Launchers launchers({});
    Misbehaving lane(launchers, Tier::scalar);
    std::signal(SIGALRM, [](int) { abandon_workers(); });
    ualarm(50'000, 0);
    _exit(summary_of(lane.run("sleep")) == "not-run: interrupted" ? 0 : 1);
  };
  EXPECT_EXIT(interrupt_a_hang(), testing::ExitedWithCode(0), "");
}

TEST(Workers, SayHowALibraryDiedWhileStarting) {
  const Variable fail("FAIL_TO_START", "1");
  Launchers launchers({});
  EXPECT_THAT([&] { Misbehaving(launchers, Tier::scalar); },
              ThrowsMessage<LaneBroken>(HasSubstr("SIGABRT: a library may print")));
}

void expect_refusal(const std::string& target, const std::string& reason) {
  EXPECT_THAT([&] { load_target(target); }, ThrowsMessage<InputError>(HasSubstr(reason)));
}

TEST(Targets, AreRefusedWithTheCause) {
  expect_refusal("biultin", "builtin");
  expect_refusal("plugin", "name the plugin's file");
  expect_refusal("plugin:nowhere.so", "no such file");
  expect_refusal("plugin:" PLUGIN_FOLDER "/cmake_install.cmake", "invalid ELF header");
  const std::array<std::array<const char*, 3>, 3> bad_plugins{{
      {"FIRST_OP", "fft", "fft"},
      {"FIRST_TIER", "avx1024", "avx1024"},
      {"FROM_THE_FUTURE", "1", "of version 2"},
  }};
  for (const auto& [name, value, reason] : bad_plugins) {
    const Variable variable(name, value);
    expect_refusal(misbehaving_target, reason);
  }
}

TEST(Targets, InstalledOnesLeaveOutPlantedFaults) {
  EXPECT_THAT(installed_targets(), testing::Contains("builtin"));
  EXPECT_THAT(installed_targets(), testing::Not(testing::Contains("planted")));
  EXPECT_FALSE(load_target("planted").kernels.empty());
}

}  // namespace
}  // namespace isadiff::test
