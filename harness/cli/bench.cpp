#include <algorithm>
#include <map>

#include "cases/case_file.hpp"
#include "cases/describe.hpp"
#include "cases/input_error.hpp"
#include "cases/ops.hpp"
#include "cases/text.hpp"
#include "cases/validate.hpp"
#include "generators/generate.hpp"
#include "harness/bench/timing.hpp"
#include "harness/cli/campaign_options.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/exit_status.hpp"
#include "reports/printable.hpp"

namespace isadiff {
namespace {

// Large, skinny and odd.
constexpr std::string_view default_shapes =
    "1024x1024x1024 256x256x256 3136x64x576 1x1000x2048 4x1024x1024 16x4096x1024 4096x1x1024 "
    "4096x16x1024 1001x999x1003 127x255x513 49x2048x512";

Case gemm_case(const std::string& shape, const std::string& types, const std::string& weights) {
  Case c(gemm_op());
  const std::vector<std::string> sizes = split(lowercase(shape), "x");
  for (size_t index = 0; index < 3; ++index) {
    const auto size = sizes.size() == 3 ? parse_number(sizes[index]) : std::nullopt;
    if (!size) refuse("--shape: '{}' is not MxNxK, such as 64x128x256", shape);
    c.set(std::array{"m", "n", "k"}[index], *size);
  }
  within("--shape " + shape, [&] { validate_params(c); });
  c.add_main_operands(c.op->types[index_of_name("combination of types", types, c.op->types)]);
  c.tensor("weights").layout = within("--weights", [&] { return parse_layout(weights, 2); });
  within("--shape " + shape, [&] { validate(c); });
  return c;
}

// Contractions count a multiply-add as two operations; other ops count elements of dst.
std::string rate_text(const Case& c, double seconds) {
  const double billions = static_cast<double>(c.tensor("dst").count()) / seconds / 1e9;
  if (!c.find("weights")) return fmt::format("{:8.2f} Gelem/s", billions);
  return fmt::format("{:8.1f} GOPS", 2 * c.op->work_per_output(c) * billions);
}

void print_timings(const Roster& roster, const Case& c, const std::vector<Timing>& timings) {
  fmt::print("\n{} {} {}\n", c.op->name, readable_types(c.types()), printable(describe(c)));
  if (timings.empty()) fmt::print("  no chosen kernel takes this case\n");
  std::optional<double> baseline;
  for (const auto& [site, judgement, seconds] : timings) {
    const Lane& lane = roster.seats()[site->lane].lane;
    fmt::print("  {:<10} {:<16} {:<14} {:<9} ", printable(lane.target), printable(lane.name()),
               printable(site->kernel->name), name_of(judgement.verdict));
    if (!seconds) {
      const bool ran = is_checked(judgement.verdict) && !is_defect(judgement.verdict);
      fmt::print("not timed: {}\n",
                 ran ? "the CPU clock is too coarse" : printable(judgement.symptom));
      continue;
    }
    if (!baseline) baseline = seconds;
    fmt::print("{:11.1f} us {} {:6.2f}x  {}\n", *seconds * 1e6, rate_text(c, *seconds),
               *baseline / *seconds, printable(judgement.implementation));
  }
  std::fflush(stdout);
}

void print_lanes_left_out(const Roster& roster) {
  std::map<std::string, std::vector<std::string>> lanes_by_reason;
  for (const Seat& seat : roster.seats()) {
    if (seat.obstacle.empty()) continue;
    lanes_by_reason[seat.lane.target + ", " + seat.obstacle].push_back(seat.lane.name());
  }
  for (const auto& [reason, lanes] : lanes_by_reason) {
    fmt::print("not timed ({}): {}\n", printable(reason), printable(join(lanes, " ")));
  }
}

struct BenchCommand {
  Selection selection;
  std::vector<std::string> files, shapes, types, weights;
  double seconds = 0.2;

  std::vector<Case> cases() {
    std::vector<Case> chosen;
    for (const std::string& file : files) chosen.push_back(load_case(file));
    if (shapes.empty() && files.empty()) shapes = split(default_shapes);
    if (shapes.empty() && !(types.empty() && weights.empty())) {
      refuse("--dtype and --weights apply to --shape; a case file has its own");
    }
    if (types.empty()) types = {"u8s8s32"};
    if (weights.empty()) weights = {"ab"};
    for (const std::string& type : types) {
      for (const std::string& shape : shapes) {
        for (const std::string& layout : weights) chosen.push_back(gemm_case(shape, type, layout));
      }
    }
    return chosen;
  }

  int operator()() {
    const std::vector<Case> chosen = cases();
    for (const Case& c : chosen) {
      selection.ops.emplace_back(c.op->name);
      selection.types.push_back(c.types());
    }
    Roster roster(selection);
    Bench bench(roster);
    fmt::print("CPU: {}\n", describe_cpu());
    print_inherited_variables(roster);
    print_lanes_left_out(roster);

    bool found_defect = false;
    Attendance attendance(roster);
    std::vector<std::string> unchecked_reasons;
    for (const Case& c : chosen) {
      const std::vector<Timing> timings = bench.time(lacks_data(c) ? with_fill(c, 0) : c, seconds);
      print_timings(roster, c, timings);
      const auto is_declined = [](const Timing& timing) {
        return timing.judgement.verdict == Verdict::unsupported;
      };
      if (!timings.empty() && std::ranges::all_of(timings, is_declined))
        unchecked_reasons.push_back(
            fmt::format("every kernel declined {} {}", c.op->name, describe(c)));
      for (const Timing& timing : timings) {
        const bool is_wrong = is_defect(timing.judgement.verdict);
        found_defect |= is_wrong;
        if (timing.seconds || is_wrong) attendance.note_check(*timing.site, c.types());
        if (timing.judgement.verdict == Verdict::not_run)
          attendance.note_not_run(timing.site->lane, timing.judgement.symptom);
      }
    }
    return conclude_command(found_defect, attendance, unchecked_reasons);
  }
};

}  // namespace

Action declare_bench(Options& options) {
  const auto command = std::make_shared<BenchCommand>();
  declare_selection(options, command->selection);
  options.set("--shape", "MxNxK", command->shapes,
              "gemm sizes to time (default: some large, skinny and odd ones)");
  options.set("--dtype", "TYPES", command->types, "Their types (default u8s8s32)");
  options.set("--weights", "TAG", command->weights,
              "The layout of their weights: ab (default), or ba for transposed");
  options.texts("--case", "FILE", command->files, "Time this saved case, of any op");
  options.custom(
      "--time", "TIME",
      [command](const std::string& text) { command->seconds = parse_duration(text); },
      "For each kernel and case (default 200ms)");
  return [command] { return (*command)(); };
}

}  // namespace isadiff
