#include <fmt/core.h>

#include <algorithm>

#include "cases/json_field.hpp"
#include "cases/text.hpp"
#include "harness/cli/campaign_options.hpp"
#include "harness/cli/commands.hpp"

namespace isadiff {
namespace {

std::string ops_of(const Seat& seat) {
  std::vector<std::string> ops;
  for (const Site& site : seat.sites) {
    if (!std::ranges::contains(ops, site.kernel->op)) ops.push_back(site.kernel->op);
  }
  return join(ops, " ");
}

void print_kernels(const Target& target) {
  std::vector<std::string> seen;
  for (const Kernel& kernel : target.kernels) {
    const std::string line =
        fmt::format("{:<28} {:<10} {}", kernel.name, kernel.op,
                    kernel.contract.types.empty() ? "f32" : kernel.contract.types);
    if (!std::ranges::contains(seen, line)) fmt::print("  kernel {}\n", seen.emplace_back(line));
  }
}

void print_table(const Roster& roster, bool with_kernels) {
  fmt::print("CPU: {}\n", describe_cpu());
  const std::vector<Seat>& seats = roster.seats();
  for (auto first = seats.begin(); first != seats.end();) {
    const auto last = std::find_if(first, seats.end(),
                                   [&](const Seat& seat) { return seat.target != first->target; });
    const auto named =
        std::find_if(first, last, [](const Seat& seat) { return !seat.lane.library.empty(); });
    fmt::print("\n{}{}\n", first->lane.target, named == last ? "" : ": " + named->lane.library);
    for (const Seat& seat : std::span(first, last)) {
      const bool runs = seat.obstacle.empty();
      fmt::print("  {:<26} {:<8} {}\n", seat.lane.name(), runs ? seat.lane.via : "not run",
                 runs ? ops_of(seat) : seat.obstacle);
    }
    if (with_kernels) print_kernels(*first->target);
    first = last;
  }
}

void print_json(const Roster& roster) {
  std::map<std::string, std::vector<std::string>> kernels_by_target;
  for (const Seat& seat : roster.seats()) {
    for (const Site& site : seat.sites) {
      kernels_by_target[seat.lane.target].push_back(fmt::format(
          R"({{"name": {}, "op": {}, "tier": {}, "family": {}, "via": {}, "reason": {}}})",
          json_string(site.kernel->name), json_string(site.kernel->op),
          json_string(name_of(seat.lane.tier)), json_string(seat.lane.family),
          json_string(seat.obstacle.empty() ? seat.lane.via : ""), json_string(seat.obstacle)));
    }
  }
  std::vector<std::string> targets;
  for (const auto& [name, kernels] : kernels_by_target) {
    targets.push_back(fmt::format("{{\"name\": {}, \"kernels\": [\n  {}]}}", json_string(name),
                                  join(kernels, ",\n  ")));
  }
  fmt::print("{{\"targets\": [{}]}}\n", join(targets, ",\n"));
}

}  // namespace

Action declare_list(Options& options) {
  const auto selection = std::make_shared<Selection>();
  const auto json = std::make_shared<bool>();
  options.set("--target", "T", selection->targets,
              "Show these targets, with their kernels (default: all, without)");
  options.texts("--launcher", "[TIER=]HOW", selection->launchers, "As for run");
  options.flag("--json", *json, "Print every kernel as JSON");
  return [selection, json] {
    const bool with_kernels = !selection->targets.empty();
    if (!with_kernels) selection->targets = installed_targets();
    selection->tiers = {"all"};
    Roster roster(*selection);
    // Starting a native lane is quick, and shows whether its library is there.
    roster.open_lanes([&](size_t lane) {
      return roster.seats()[lane].lane.via == "native" ? roster.start(lane)->library() : "";
    });
    *json ? print_json(roster) : print_table(roster, with_kernels);
    return 0;
  };
}

}  // namespace isadiff
