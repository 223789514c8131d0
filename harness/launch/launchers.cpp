#include "harness/launch/launchers.hpp"

#include <sys/resource.h>

#include <fstream>
#include <utility>

#include "cases/input_error.hpp"
#include "cases/text.hpp"
#include "harness/launch/batch_worker.hpp"
#include "harness/launch/bochs/guest.hpp"
#include "harness/launch/proving_worker.hpp"
#include "harness/launch/qemu.hpp"
#include "harness/process/parts.hpp"
#include "harness/worker/cpu.hpp"

namespace isadiff {
namespace {

// Best first.
constexpr std::array<std::string_view, 3> launcher_names{"native", "qemu", "bochs"};

// Rough: floating-point vectors are the slowest, and integers several times faster.
constexpr double qemu_slowdown = 300;
constexpr double bochs_slowdown = 500;
// A command may be an emulator or a real machine, and nothing says which.
constexpr double command_slowdown = 100;

bool is_command(std::string_view via) { return !std::ranges::contains(launcher_names, via); }

Route no_route(std::string advice) { return {"", std::move(advice)}; }

// See ProvingWorker.
bool qemu_only_proves(Tier tier) { return tier == Tier::avx2; }

bool could_run(std::string_view launcher, Tier tier) {
  if (launcher == "native") return cpu_has(name_of(tier));
  if (launcher == "qemu") {
    return qemu_emulates(tier) && (!qemu_only_proves(tier) || cpu_has(name_of(tier)));
  }
  return bochs_emulates(tier);
}

Route route_through(const std::string& launcher, Tier tier) {
  if (!is_command(launcher) && !could_run(launcher, tier)) {
    return no_route(launcher == "native" ? "this CPU lacks it" : launcher + " does not emulate it");
  }
  if (is_foreign(tier) && host_is_arm) return no_route("it needs an x86 host");
  if (is_foreign(tier) && !std::filesystem::exists(worker_program(tier))) {
    return no_route("install g++-aarch64-linux-gnu (scripts/setup-emulators) and build again");
  }
  if (launcher == "native") return {launcher, ""};
  if (is_command(launcher)) return {launcher, "", command_slowdown};
  if (launcher == "bochs") {
    const std::string missing = missing_for_bochs();
    if (missing.empty()) return {launcher, "", bochs_slowdown};
    return no_route(fmt::format("install {} (scripts/setup-emulators)", missing));
  }
  if (find_program(qemu_program(tier)).empty()) {
    return no_route("install qemu-user (scripts/setup-emulators)");
  }
  return {launcher, "", qemu_slowdown};
}

Route best_route(Tier tier) {
  for (const std::string_view launcher : launcher_names) {
    if (could_run(launcher, tier)) return route_through(std::string(launcher), tier);
  }
  return no_route(fmt::format(
      "use a CPU that has it, or an emulator: --launcher '{}=sde64 -spr --'", name_of(tier)));
}

// The launcher chosen for each tier, or "". A choice for one tier beats a choice for all.
std::array<std::string, tier_names.size()> parse_choices(const std::vector<std::string>& choices) {
  std::array<std::string, tier_names.size()> general;
  std::array<std::string, tier_names.size()> chosen;
  for (const std::string& choice : choices) {
    within("--launcher", [&] {
      const size_t equals = choice.find('=');
      if (equals == std::string::npos) {
        if (split(choice).size() > 1) refuse("a command needs a tier, as in 'avx2={}'", choice);
        const auto name = launcher_names[index_of_name("launcher", choice, launcher_names)];
        for (size_t tier = 0; tier < general.size(); ++tier) {
          if (could_run(name, static_cast<Tier>(tier))) general[tier] = name;
        }
        return;
      }
      const std::string launcher = choice.substr(equals + 1);
      const std::vector<std::string> tiers = split(choice.substr(0, equals), ", ");
      if (tiers.empty() || split(launcher).empty()) refuse("\"{}\" is not TIER=LAUNCHER", choice);
      for (const std::string& tier : tiers) {
        chosen[index_of_name("tier", tier, tier_names)] =
            is_command(lowercase(launcher)) ? launcher : lowercase(launcher);
      }
    });
  }
  for (size_t tier = 0; tier < chosen.size(); ++tier) {
    if (chosen[tier].empty()) chosen[tier] = general[tier];
  }
  return chosen;
}

Settings settings_of(const Target& target, Tier tier, const std::string& family,
                     const std::string& via) {
  const auto kernel = std::ranges::find_if(target.kernels, [&](const Kernel& kernel) {
    return kernel.tier == tier && kernel.family == family;
  });
  if (kernel == target.kernels.end()) throw LaneUnavailable("the target has no such kernels");
  return {is_foreign(tier) ? target.arm_plugin : target.plugin,
          target.argument,
          std::string(name_of(tier)),
          family,
          via == "bochs" ? disable_xsavec(kernel->environment) : kernel->environment,
          via};
}

Settings native_settings(const Target& target) {
  for (const Kernel& kernel : target.kernels) {
    if (cpu_has(name_of(kernel.tier)))
      return settings_of(target, kernel.tier, kernel.family, "native");
  }
  return {target.plugin};
}

std::vector<std::string> command_of(const std::string& via, Tier tier) {
  if (via == "native") return {worker_program(tier)};
  if (via == "qemu") return qemu_command(tier);
  return {"/bin/sh", "-c", via + " \"$1\"", "sh", worker_program(tier)};
}

// Each lane of each job holds three files, which on a large machine passes the usual soft limit.
void allow_many_files() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

struct Launchers::State {
  std::vector<Route> routes;
  Guest guest;
};

Launchers::Launchers(const std::vector<std::string>& choices) : state_(std::make_unique<State>()) {
  allow_many_files();
  for (const std::string& chosen : parse_choices(choices)) {
    const auto tier = static_cast<Tier>(state_->routes.size());
    state_->routes.push_back(chosen.empty() ? best_route(tier) : route_through(chosen, tier));
  }
}

Launchers::~Launchers() = default;

Route Launchers::route(Tier tier) const { return state_->routes[std::to_underlying(tier)]; }

std::unique_ptr<Worker> Launchers::start(const Target& target, const Lane& lane,
                                         const std::shared_ptr<Exchange>& exchange) {
  const Route way = route(lane.tier);
  if (way.via.empty()) throw LaneUnavailable(way.advice);
  if (is_foreign(lane.tier) && target.arm_plugin.empty()) {
    throw LaneUnavailable("listing Arm kernels needs qemu-user (scripts/setup-emulators)");
  }
  const auto start_via = [&](const std::string& via, double slowdown,
                             const std::shared_ptr<Exchange>& area) {
    const Settings settings = settings_of(target, lane.tier, lane.family, via);
    const Connect connect = [=, this, native = native_settings(target),
                             tier = lane.tier](int descriptor) {
      if (via == "bochs") return state_->guest.connect(settings, native);
      return connect_to({command_of(via, tier), split(settings[wire::environment]), descriptor});
    };
    return make_worker(settings, connect, slowdown, area);
  };
  std::unique_ptr<Worker> worker = start_via(way.via, way.slowdown, exchange);
  if (way.via != "qemu" || !qemu_only_proves(lane.tier)) return worker;
  return std::make_unique<ProvingWorker>(std::move(worker),
                                         start_via("native", 1, make_exchange()));
}

std::string describe_cpu() {
  std::string model = host_is_arm ? "AArch64" : "x86-64";
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line) && !line.empty();) {
    if (line.starts_with("model name")) model = join(split(line.substr(line.find(':') + 1)), " ");
  }
  return fmt::format("{} ({})", model,
                     *std::find_if(tier_names.rbegin(), tier_names.rend(), cpu_has));
}

}  // namespace isadiff
