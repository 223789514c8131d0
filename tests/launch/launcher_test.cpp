// Every launcher gives the same verdicts. Booting Bochs is slow, so each test does much.
#include "cases/input_error.hpp"
#include "harness/worker/cpu.hpp"
#include "misbehaving.hpp"
#include "support/program.hpp"

namespace isadiff::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Way {
  const char* name;
  Tier tier;
  const char* launcher;

  std::string choice() const { return fmt::format("{}={}", name_of(tier), launcher); }
  bool is_emulated() const {
    return launcher == std::string("qemu") || launcher == std::string("bochs");
  }
};

void PrintTo(const Way& way, std::ostream* out) { *out << way.name; }

// Like ssh, it greets, and passes on neither files nor the environment.
constexpr const char* remote_shell = "echo Welcome; env -i";

class Launcher : public ProgramTest, public testing::WithParamInterface<Way> {
 protected:
  void SetUp() override {
    const Route route = launchers.route(way.tier);
    if (route.via.empty()) GTEST_SKIP() << way.name << " is missing: " << route.advice;
  }

  const Way& way = GetParam();
  Launchers launchers{{way.choice()}};
};

struct Expectation {
  const char* kernel;
  const char* summary;
  bool returns;
};

std::vector<Expectation> expectations(Tier tier, bool arm) {
  std::vector<Expectation> all{
      {"read_past", "memory: read past src", true},
      {"read_in_thread", "memory: read past weights", true},
      {"read_far", "memory: read past src", false},
      {"write_past", "memory: write past dst", true},
      {"write_before", "memory: write before dst", true},
      {"read_then_write", "memory: write past src", true},
      {"write_input", "memory: write to input weights", true},
      {"overrun_scratch", "memory: write past packed", true},
      {"clobber_register", arm ? "abi: x19, d8 not preserved" : "abi: rbx not preserved", true},
      {"flush_denormals", arm ? "abi: FPCR not preserved" : "abi: MXCSR not preserved", true},
      {"unbalance_stack", "abi: stack pointer not preserved", true},
      {"write_callers_stack", "abi: stack not preserved", true},
      {"many_arguments", "", true},
      {"throw_through", "unsupported: not today", false},
      {"fail", "error: out of luck", false},
      {"illegal", "crash: SIGILL", false},
      {"null", "crash: SIGSEGV", false},
      {"overflow_stack", "crash: SIGSEGV", false},
      {"abort", "crash: SIGABRT", false},
      {"exit", "crash: exit", false},
      {"spin", "timeout: timeout", false},
      {"sleep", "timeout: timeout", false},
      {"fork", "", true},
  };
  if (arm) return all;
  all.push_back({"direction_flag", "abi: direction flag not preserved", true});
  all.push_back({"x87_precision", "abi: x87 control word not preserved", true});
  if (tier >= Tier::avx) all.push_back({"masked_avx", "", true});
  if (tier == Tier::avx) all.push_back({"use_avx2", "crash: SIGILL", false});
  if (tier == Tier::avx512_core) all.push_back({"masked_avx512", "", true});
  return all;
}

TEST_P(Launcher, EachFaultIsAVerdictOnItsOwnRequest) {
  const bool foreign = is_arm(way.tier) && !host_is_arm;
  const Misbehaving lane(
      launchers, way.tier,
      foreign ? "plugin:" PLUGIN_FOLDER "/misbehaving_arm.so" : misbehaving_target);
  EXPECT_EQ(lane.library, "hello");

  const Problem problem(copying_case());
  const std::vector<Expectation> expected = expectations(way.tier, foreign || host_is_arm);
  std::vector<Request> requests;
  for (const Expectation& fault : expected) {
    const bool hangs = std::string_view(fault.summary).starts_with("timeout");
    requests.push_back({&problem, lane.kernel(fault.kernel), hangs ? 0.05 : 60});
    requests.push_back({&problem, lane.kernel("right"), 60});
  }
  const std::vector<Reply> replies = lane.worker->run(requests);
  for (size_t i = 0; i < expected.size(); ++i) {
    SCOPED_TRACE(expected[i].kernel);
    EXPECT_EQ(summary_of(replies.at(2 * i)), expected[i].summary);
    EXPECT_EQ(dst_of(replies[2 * i]).size(), expected[i].returns ? 4U : 0U);
    EXPECT_EQ(summary_of(replies.at(2 * i + 1)), "");
    EXPECT_THAT(dst_of(replies[2 * i + 1]), ElementsAre(1, 2, 3, 4));
  }

  if (way.tier == Tier::avx512_core) {
    EXPECT_TRUE(lane.run("byte_insert", copying_case(), true).misread_code);
    EXPECT_FALSE(lane.run("right", copying_case(), true).misread_code);
  }
  EXPECT_THAT(lane.run("illegal").fault.value().detail,
              HasSubstr(foreign || host_is_arm ? "(bytes 00 00 00 00" : "(bytes 0f 0b"));
  EXPECT_EQ(dst_of(lane.run("right", copying_case(100'000))).back(), 200'000);
  EXPECT_EQ(summary_of(lane.run("kill_supervisor")), "crash: worker lost");
  EXPECT_THAT(dst_of(lane.run("right")), ElementsAre(1, 2, 3, 4));
}

TEST_P(Launcher, ShortCampaignPassesAndNamesItsLauncher) {
  const Finished run =
      isadiff(fmt::format("run --op gemm,conv --seed 1 --cases 40 --tier {} --launcher '{}'",
                          name_of(way.tier), way.choice()));
  ASSERT_EQ(run.status, 0) << run.output;
  const JsonField cell = report().at("cells")[0];
  EXPECT_EQ(cell.at("via").text(), way.launcher);
  EXPECT_GT(cell.at("counts").at("exact").number(), 0);
}

INSTANTIATE_TEST_SUITE_P(, Launcher,
                         testing::Values(Way{"native", Tier::scalar, "native"},
                                         Way{"command", Tier::scalar, remote_shell},
                                         Way{"qemu", Tier::avx, "qemu"},
                                         Way{"qemu_arm", Tier::neon, "qemu"},
                                         Way{"bochs", Tier::avx512_core, "bochs"}),
                         testing::PrintToStringParamName());

TEST(Qemu, ItsWrongGathersAreNotBlamedOnTheKernel) {
  Launchers launchers({"avx2=qemu"});
  if (launchers.route(Tier::avx2).via.empty()) GTEST_SKIP() << "qemu is missing";
  const Misbehaving lane(launchers, Tier::avx2);
  EXPECT_THAT(dst_of(lane.run("gather")), ElementsAre(2, 2, 3, 4));
  EXPECT_EQ(summary_of(lane.run("masked_avx512")), "crash: SIGILL");
}

using LauncherChoice = ProgramTest;

TEST_F(LauncherChoice, TierAskedForByNameExits3WithoutItsEmulator) {
  if (host_is_arm) GTEST_SKIP() << "these tiers need an x86 host";
  for (const char* arguments :
       {"--tier scalar,sse41 --launcher sse41=qemu",
        "--tier scalar,avx512_core --launcher avx512_core=bochs", "--tier scalar,neon"}) {
    const Finished run = shell(fmt::format(
        "program=$(command -v isadiff); PATH=/nowhere $program run --cases 5 {}", arguments));
    EXPECT_EQ(run.status, 3) << run.output;
    EXPECT_THAT(run.output, HasSubstr("scripts/setup-emulators"));
  }
}

TEST_F(LauncherChoice, CommandThatFailsLeavesTheTierNotRun) {
  const Finished run =
      isadiff("run --cases 5 --tier scalar --launcher 'scalar=no-such-emulator --'");
  EXPECT_EQ(run.status, 3) << run.output;
  EXPECT_THAT(run.output, HasSubstr("no-such-emulator"));
}

TEST_F(LauncherChoice, CommandThatHangsUpBeforeItExitsKeepsItsStatusAndLastWords) {
  const Finished run = isadiff(
      "run --cases 5 --tier scalar "
      "--launcher 'scalar=exec <&- >&-; sleep 0.05; echo no route >&2; exit 7;'");
  EXPECT_EQ(run.status, 3) << run.output;
  EXPECT_THAT(run.output, HasSubstr("exited with status 7: no route"));
}

TEST_F(LauncherChoice, WorkerRefusesATierThatItsCpuLacks) {
  if (host_is_arm || cpu_has("avx512_core")) GTEST_SKIP() << "needs an x86 CPU without AVX-512";
  const Finished run = isadiff("run --cases 5 --tier avx512_core --launcher avx512_core=env");
  EXPECT_EQ(run.status, 3) << run.output;
  EXPECT_THAT(run.output, HasSubstr("CPU lacks avx512_core"));
}

TEST_F(LauncherChoice, OneTiersChoiceBeatsTheGeneralOneInAnyOrder) {
  const Launchers launchers({"SCALAR=env A=1,2", "native"});
  EXPECT_EQ(launchers.route(Tier::scalar).via, "env A=1,2");
  EXPECT_EQ(Launchers({"amx=bochs"}).route(Tier::amx).via, "");
}

TEST_F(LauncherChoice, MistakesAreRefused) {
  for (const char* choice : {"qmeu", "sde64 -spr --", "avx3=qemu", "avx=", "=qemu"}) {
    EXPECT_THROW(Launchers{{choice}}, InputError) << choice;
  }
}

}  // namespace
}  // namespace isadiff::test
