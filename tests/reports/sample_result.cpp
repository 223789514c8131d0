#include "sample_result.hpp"

namespace isadiff {
namespace {

Cell cell_of(const Lane& lane, const std::string& op, std::map<Verdict, int64_t> counts) {
  Cell cell;
  cell.lane = lane;
  cell.op = op;
  cell.counts = std::move(counts);
  return cell;
}

Finding finding_of(Verdict verdict, const std::string& op, const std::string& types) {
  Finding finding;
  finding.verdict = verdict;
  finding.target = "mylib";
  finding.op = op;
  finding.types = types;
  finding.kernel = op;
  finding.implementation = "jit_" + op;
  finding.lanes = {lane_of("mylib", Tier::avx2)};
  finding.passing_lanes = {lane_of("mylib", Tier::sse41)};
  finding.origin = "case 17 of seed 1";
  finding.shrink_steps = 41;
  finding.case_file = "cases/" + op + "-3fa1.json";
  finding.replay = "isadiff replay out/" + finding.case_file + " --target mylib --tier avx2";
  return finding;
}

}  // namespace

Lane lane_of(const std::string& target, Tier tier) {
  return {.target = target, .tier = tier, .family = "", .via = "native", .library = "MyLib 2.1"};
}

Comparison sample_comparison() {
  const Sample worst{{1, 4}, 8, 6};
  return {.tensor = "dst",
          .dtype = DType::f32,
          .total = 20,
          .differing = 7,
          .mismatches = 6,
          .unwritten = 0,
          .max_rel_error = 0.25,
          .max_abs_error = 2,
          .max_ulp_error = 2097152,
          .worst = worst,
          .worst_abs = worst,
          .worst_ulp = worst,
          .passing_atol = 2,
          .passing_rtol = 0.25012,
          .passing_ulp = 2097152,
          .samples = {{{0, 4}, -1.5, -1.25}, worst},
          .map = {"....x", "....x", "...xx", "...xx"}};
}

Result sample_result() {
  Result result;
  result.command = "run";
  result.cpu = "Some CPU (avx2)";
  result.seed = 1;
  result.cases = 1000;
  result.seconds = 2.5;

  const Lane sse41 = lane_of("mylib", Tier::sse41);
  const Lane avx2 = lane_of("mylib", Tier::avx2);
  Lane amx = lane_of("mylib", Tier::amx);
  amx.via = "";
  result.cells = {
      cell_of(sse41, "gemm",
              {{Verdict::exact, 400}, {Verdict::tolerated, 3}, {Verdict::unsupported, 97}}),
      cell_of(sse41, "conv", {{Verdict::exact, 500}}),
      cell_of(avx2, "gemm", {{Verdict::within, 488}, {Verdict::mismatch, 12}}),
      cell_of(avx2, "conv", {{Verdict::exact, 410}, {Verdict::overflow, 90}}),
      cell_of(amx, "gemm", {{Verdict::not_run, 500}})};
  result.cells[0].reasons = {{"takes no bf16", 97}};
  result.cells[0].worst_tolerated = sample_comparison();
  result.cells[2].implementations = {{"jit_gemm", 500}};
  result.cells[2].histogram = {300, 150, 38, 0, 0, 0, 0, 0, 0, 0, 0, 12};
  result.cells[4].reasons = {{"this CPU lacks it; install bochs", 500}};

  Finding overflow = finding_of(Verdict::overflow, "conv", "u8s8s32");
  overflow.allowed = true;
  overflow.hits = 90;
  overflow.summary = "ic=2 oc=1";
  overflow.cause = "237*98 + 242*99 = 47184 saturates to 32767";
  overflow.advice = "avoid it with weights in -64..63";
  Finding tail = finding_of(Verdict::mismatch, "gemm", "f32");
  tail.hits = 12;
  tail.summary = "m=4 n=5 k=1";
  tail.needs = {"n%8==5"};
  tail.irrelevant = {"alpha", "bias"};
  tail.comparison = sample_comparison();
  result.findings = {overflow, tail};

  result.agreements = {{"mylib", "gemm", {{"sse41"}, {"avx2"}}}};
  result.support_gaps = {{"mylib", "gemm", "bf16", "sse41", "avx2", 97}};
  result.replayed = {{"old.json", "gemm m=1 n=1 k=1", avx2, Verdict::exact, "jit_gemm", ""}};
  result.coverage = {{"mylib", "gemm", {{"k=1", 40}, {"k>=256", 0}}, {{"gemm", 903}, {"gemv", 0}}}};
  result.runs = {{.command = "run",
                  .machine = result.cpu,
                  .seed = 1,
                  .targets = {"mylib"},
                  .cases = 1000,
                  .digests = {{avx2, "gemm", "gemm", {}}}}};
  result.runs[0].digests[0].digest.add(17, 1, 2);
  result.baseline = "yesterday";
  result.changes = {{ChangeKind::lost_support, true, "gemm on mylib sse41: no longer runs bf16"}};
  result.warnings = {"known.json lists a finding that did not occur"};
  return result;
}

}  // namespace isadiff
